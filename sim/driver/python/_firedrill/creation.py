"""createDataFrame, from Python values, pandas and RDDs."""

from __future__ import annotations

from itertools import pairwise

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions.base import not_supported
from pyspark.sql import types as T
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.types.parsing import parse_ddl

from _firedrill import engine, inference, wire
from _firedrill.arguments import is_a, type_error, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from pyspark.sql.session import SparkSession

_LARGEST_BATCH = 1024
_MOST_PARTITIONS = 2_000_000  # The engine's limit, which the list of sizes must not wait for.


def slice_sizes(items: int, slices: int, batched: bool = True) -> list[int]:
    """As PySpark deals out a list: in pickled batches, which the JVM slices."""
    if slices > _MOST_PARTITIONS:
        raise not_supported(f"more than its limit of {_MOST_PARTITIONS:,} partitions in a stage or a shuffle")
    batch = max(1, min(items // max(slices, 1), _LARGEST_BATCH)) if batched else 1
    batches = -(-items // batch)
    edges = [min(items, index * batches // max(slices, 1) * batch) for index in range(slices + 1)]
    return [end - begin for begin, end in pairwise(edges)]


def existing_rows(schema: T.StructType, payload: bytes, rows: int, sizes: list[int] | None) -> engine.Plan:
    """Without sizes, the optimizer sees the rows."""
    return engine.Plan(
        engine.call("create_frame", payload, schema=schema.jsonValue(), rows=rows, sizes=sizes)
    )


class RowShape:
    """How the user's objects become rows, given a DataType or else found from `sample`."""

    def __init__(self, schema: Any, sample: Sequence[Any], verifies: bool) -> None:
        self._wraps = isinstance(schema, T.DataType) and not isinstance(schema, T.StructType)
        self._verifies = verifies and isinstance(schema, T.DataType)
        if isinstance(schema, T.DataType):
            self._own = self.schema = (
                schema if isinstance(schema, T.StructType) else T.StructType().add("value", schema)
            )
        else:
            self._own = inference.infer_schema(sample, schema or ())
            self.schema = inference.renamed(self._own, schema or ())

    def encode(self, objects: Sequence[Any]) -> bytes:
        rows = [(value,) for value in objects] if self._wraps else objects
        if any(row is None for row in rows):
            raise Py4JJavaError("java.lang.NullPointerException: a row is None")
        if self._verifies:
            inference.verify(rows, self._own, nullable=True)
        return wire.encode_rows(self._own, rows)


def create_frame(
    session: SparkSession, data: Any, schema: Any, ratio: float | None, verifies: bool
) -> DataFrame:
    if isinstance(data, DataFrame):
        raise type_error("INVALID_TYPE", "Argument `data` should not be a DataFrame.", arg_name="data")
    if isinstance(schema, str):
        schema = parse_ddl(schema)
    if not isinstance(schema, (T.DataType, list, tuple, type(None))):
        raise wrong_type("NOT_LIST_OR_NONE_OR_STRUCT", "schema", schema)
    if is_a(data, "pyspark.rdd", "RDD"):
        return DataFrame(data._as_rows(schema, ratio, verifies), session)
    if any(
        is_a(data, *kind) for kind in (("pandas", "DataFrame"), ("numpy", "ndarray"), ("pyarrow", "Table"))
    ):
        from _firedrill import pandas_wire

        frame, zone = pandas_wire.as_frame(data), session.conf._time_zone()
        schema = [str(name) for name in frame.columns] if schema is None else schema
        uses_arrow = session.conf._uses_arrow() or not is_a(data, "pandas", "DataFrame")
        if uses_arrow and len(frame) and isinstance(schema, (list, tuple, T.StructType)):
            if not isinstance(schema, T.StructType):
                schema = inference.renamed(pandas_wire.schema_of(frame), schema)
            size, payload = pandas_wire.Writing(zone).frames(
                schema, [frame.set_axis(range(frame.shape[1]), axis=1)]
            )
            return DataFrame(existing_rows(schema, payload, size, None), session)
        data = pandas_wire.records(frame, zone)

    rows = list(data)
    shape = RowShape(schema, rows, verifies)
    sizes = slice_sizes(len(rows), session.sparkContext.defaultParallelism)
    return DataFrame(existing_rows(shape.schema, shape.encode(rows), len(rows), sizes), session)
