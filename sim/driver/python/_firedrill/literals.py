"""Python values as expressions."""

from __future__ import annotations

import datetime

from pyspark.errors import SparkRuntimeException
from pyspark.sql import types as T

from _firedrill import wire
from _firedrill.arguments import is_a
from _firedrill.engine import Expr
from _firedrill.inference import is_decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A subclass comes before its base.
_TYPES: tuple[tuple[type, T.DataType], ...] = (
    (str, T.StringType()),
    (bool, T.BooleanType()),
    (float, T.DoubleType()),
    (type(None), T.NullType()),
    (bytes, T.BinaryType()),
    (bytearray, T.BinaryType()),
    (datetime.datetime, T.TimestampType()),
    (datetime.date, T.DateType()),
    (datetime.timedelta, T.DayTimeIntervalType()),
    (datetime.time, T.TimeType()),
)
NUMPY_TYPES = {
    "int8": T.ByteType(),
    "int16": T.ShortType(),
    "int32": T.IntegerType(),
    "int64": T.LongType(),
    "float32": T.FloatType(),
    "float64": T.DoubleType(),
}


def typed_literal(value: object, data_type: T.DataType) -> Expr:
    encoded = wire.encode_column(data_type, [value]).hex()
    shown = "NULL" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(value, str):
        shown = f"'{shown}'"
    return Expr(
        "literal",
        type=data_type.jsonValue(),
        bytes=encoded,
        shown=shown[:200].encode(errors="replace").decode(),
    )


def literal(value: Any) -> Expr:
    if is_a(value, "enum", "Enum"):
        return literal(value.value)
    if type(value).__module__ == "numpy":
        return _numpy_literal(value)
    for kind, data_type in _TYPES:
        if isinstance(value, kind):
            return typed_literal(value, data_type)
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return typed_literal(value, T.IntegerType() if -(2**31) <= value < 2**31 else T.LongType())
    if is_decimal(value) and value.is_finite():
        _, digits, exponent = value.as_tuple()
        scale = max(-exponent, 0)
        return typed_literal(value, T.DecimalType(max(len(digits) + max(exponent, 0), scale), scale))
    condition = "UNSUPPORTED_FEATURE.LITERAL_TYPE"
    message = f"[{condition}] The feature is not supported: Literal for '{value}' of {type(value).__name__}."
    raise SparkRuntimeException(message, condition)


def _numpy_literal(value: Any) -> Expr:
    if value.ndim > 0:
        return Expr("function", *map(literal, value), name="array")
    data_type = NUMPY_TYPES.get(value.dtype.name)
    return literal(value.item()) if data_type is None else typed_literal(value.item(), data_type)
