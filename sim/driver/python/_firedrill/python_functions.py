"""Hands the user's functions to the engine, which passes each on to workers as a pickle."""

from __future__ import annotations

from pyspark.context import SparkContext
from pyspark.errors import PySparkPicklingError
from pyspark.sql.types import DataType
from pyspark.sql.types.parsing import as_struct

from _firedrill import engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def pickled(value: object) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise PySparkPicklingError(f"Could not serialize object: {type(error).__name__}: {error}") from error


def define(
    kind: str,
    function: Callable[..., Any],
    result: DataType,
    *,
    name: str,
    deterministic: bool = True,
    **details: object,
) -> int:
    """`details` are for the kind's class in runners.py."""
    has_session = SparkContext._active_spark_context is not None
    zone = engine.ask("get_conf", key="spark.sql.session.timeZone")["value"] if has_session else "UTC"
    description = {
        "name": name,
        "kind": kind,
        "return_type": result.jsonValue(),
        "deterministic": deterministic,
    }
    payload = pickled((kind, function, result, {"zone": zone, **details}))
    return int(engine.ask("define_function", payload, function=description))


def define_table_function(
    kind: str, function: Callable[..., Any], schema: DataType | str, **details: Any
) -> int:
    name = getattr(function, "__name__", type(function).__name__)
    return define(kind, function, as_struct(schema), name=name, **details)
