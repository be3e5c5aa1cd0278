"""Columns of Python values as bytes, and back. sim/driver/wire.hpp describes the layout."""

from __future__ import annotations

import _struct
import datetime
import gc
from itertools import accumulate, chain, pairwise

from pyspark.errors.exceptions.base import not_supported
from pyspark.sql import types as T
from pyspark.sql.types.row import create_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

# The `struct` code of each type that is one machine number.
NUMBER_CODES: dict[type, Any] = {
    T.BooleanType: "?",
    T.ByteType: "b",
    T.ShortType: "h",
    T.IntegerType: "i",
    T.LongType: "q",
    T.FloatType: "f",
    T.DoubleType: "d",
    T.DateType: "i",
    T.TimestampType: "q",
    T.TimestampNTZType: "q",
    T.DayTimeIntervalType: "q",
    T.YearMonthIntervalType: "i",
}
_PLAIN_CLASSES: dict[type, type] = {
    T.BooleanType: bool,
    T.IntegerType: int,
    T.LongType: int,
    T.DoubleType: float,
    T.StringType: str,
}
_TEXT_TYPES = (T.StringType, T.CharType, T.VarcharType)
_SAMPLE_ROWS = 50_000
_FLOAT_OVERFLOW = 2.0**128 - 2.0**103  # The least double that rounds to a float's infinity.


class Reader:
    def __init__(self, payload: bytes) -> None:
        self._rest = memoryview(payload)

    def buffer(self) -> memoryview:
        end = 8 + int.from_bytes(self._rest[:8], "little")
        found, self._rest = self._rest[8:end], self._rest[end:]
        return found

    def column(self, data_type: T.DataType, size: int) -> list[Any]:
        if isinstance(data_type, T.NullType):
            return [None] * size
        nulls = self.buffer()
        values = self._values(data_type, size)
        if nulls:
            values = [None if is_null else value for value, is_null in zip(values, nulls, strict=True)]
        if isinstance(data_type, T.AtomicType) and data_type.needConversion():
            return _each_converted(values, data_type.fromInternal)
        return values

    def tuples(self, schema: T.StructType, size: int) -> Iterable[tuple[Any, ...]]:
        columns = [self.column(field.dataType, size) for field in schema]
        return zip(*columns, strict=True) if columns else [()] * size

    def rows(self, schema: T.StructType, size: int) -> list[T.Row]:
        # The collector would walk the growing list again and again, and find nothing.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return create_rows(schema.names, self.tuples(schema, size))
        finally:
            if was_collecting:
                gc.enable()

    def _values(self, data_type: T.DataType, size: int) -> list[Any]:
        if code := NUMBER_CODES.get(type(data_type)):
            numbers: list[Any] = self.buffer().cast(code).tolist()
            return numbers
        if isinstance(data_type, T.StructType):
            return self.rows(data_type, size)
        if isinstance(data_type, T.DecimalType):
            from decimal import Decimal

            data, suffix = self.buffer(), f"E{-data_type.scale}"
            if data_type.precision <= 18:
                unscaled = data.cast("q")[::2].tolist()
            else:
                unscaled = [
                    int.from_bytes(data[at : at + 16], "little", signed=True)
                    for at in range(0, len(data), 16)
                ]
            return _each_converted(unscaled, lambda number: Decimal(f"{number}{suffix}"))
        if isinstance(data_type, T.CalendarIntervalType):
            raise not_supported("calendar intervals as Python values")

        offsets = self.buffer().cast("q").tolist()
        spans = pairwise(offsets)
        if isinstance(data_type, T.MapType):
            keys = self.column(data_type.keyType, offsets[-1])
            values = self.column(data_type.valueType, offsets[-1])
            return [dict(zip(keys[begin:end], values[begin:end], strict=True)) for begin, end in spans]
        whole: Any
        if isinstance(data_type, T.ArrayType):
            whole = self.column(data_type.elementType, offsets[-1])
        else:
            whole = bytes(self.buffer())
            if isinstance(data_type, _TEXT_TYPES):
                if not whole.isascii():
                    return [whole[begin:end].decode(errors="replace") for begin, end in spans]
                whole = whole.decode()
        return [whole[begin:end] for begin, end in spans]


def _each_converted(values: list[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """Dates and prices repeat, and their objects never change, so rows can share them."""
    sample = values[:_SAMPLE_ROWS]
    if len(set(sample)) * 10 > len(sample) * 9:
        return list(map(convert, values))
    converted = {value: convert(value) for value in dict.fromkeys(values)}
    return list(map(converted.__getitem__, values))


class Writer:
    """Takes values as Spark's JVM takes them from Python: one of the wrong type becomes NULL."""

    def __init__(self, to_text: Callable[[object], str] = str) -> None:
        self._parts: list[bytes] = []
        self._to_text = to_text

    def finish(self) -> bytes:
        return b"".join(self._parts)

    def buffer(self, data: bytes) -> None:
        self._parts += (len(data).to_bytes(8, "little"), data)

    def column(self, data_type: T.DataType, given: Sequence[Any]) -> None:
        if isinstance(data_type, T.NullType) or self._plain_column(data_type, given):
            return
        values = self._encoded(given) if isinstance(data_type, _TEXT_TYPES) else _accepted(data_type, given)
        nulls = bytes([value is None for value in values])
        self.buffer(nulls if 1 in nulls else b"")
        if code := NUMBER_CODES.get(type(data_type)):
            numbers = [0 if value is None else value for value in values] if 1 in nulls else values
            self.buffer(_struct.pack(f"<{len(numbers)}{code}", *numbers))
        elif isinstance(data_type, T.DecimalType):
            self.buffer(b"".join((value or 0).to_bytes(16, "little", signed=True) for value in values))
        elif isinstance(data_type, T.StructType):
            self.fields(data_type, values)
        else:
            self._sequences(data_type, values)

    def _plain_column(self, data_type: T.DataType, values: Sequence[Any]) -> bool:
        """Writes values that are all just what the type holds, without a look at each. False for others."""
        wanted = _PLAIN_CLASSES.get(type(data_type))
        classes = set(map(type, values)) if wanted else set()
        if classes - {type(None)} != {wanted}:
            return False
        nulls = b""
        if type(None) in classes:
            nulls, blank = bytes([value is None for value in values]), "" if wanted is str else 0
            values = [blank if value is None else value for value in values]
        if wanted is str:
            if not (whole := "".join(values)).isascii():
                return False
            buffers = [_struct.pack(f"<{len(values) + 1}q", 0, *accumulate(map(len, values))), whole.encode()]
        else:
            try:
                buffers = [_struct.pack(f"<{len(values)}{NUMBER_CODES[type(data_type)]}", *values)]
            except _struct.error:  # type: ignore[attr-defined]  # Out of range.
                return False
        for data in (nulls, *buffers):
            self.buffer(data)
        return True

    def fields(self, schema: T.StructType, rows: Sequence[Any]) -> None:
        """Each row is None or has a value for each field."""
        for index, field in enumerate(schema):
            self.column(field.dataType, [None if row is None else row[index] for row in rows])

    def _encoded(self, values: Sequence[Any]) -> list[Any]:
        texts = (v if v is None or type(v) is str else self._to_text(v) for v in values)
        return [None if text is None else text.encode(errors="replace") for text in texts]

    def _sequences(self, data_type: T.DataType, values: Sequence[Any]) -> None:
        offsets = accumulate((len(value) if value else 0 for value in values), initial=0)
        self.buffer(_struct.pack(f"<{len(values) + 1}q", *offsets))
        present = list(filter(None, values))
        if isinstance(data_type, T.ArrayType):
            self.column(data_type.elementType, list(chain.from_iterable(present)))
        elif isinstance(data_type, T.MapType):
            self.column(data_type.keyType, list(chain.from_iterable(present)))
            self.column(data_type.valueType, [value for entries in present for value in entries.values()])
        else:
            self.buffer(b"".join(present))


def encode_column(data_type: T.DataType, values: Sequence[Any]) -> bytes:
    writer = Writer(_java_text)
    writer.column(data_type, values)
    return writer.finish()


def encode_rows(schema: T.StructType, rows: Sequence[Any]) -> bytes:
    writer = Writer(lambda value: str(value).lower() if isinstance(value, bool) else str(value))
    writer.fields(schema, _accepted(schema, rows))
    return writer.finish()


def _accepted(data_type: T.DataType, values: Sequence[Any]) -> list[Any]:
    """The values as the buffers hold them, with None for each that the type does not take."""
    if isinstance(data_type, T.IntegralType):
        half = 1 << (8 * _struct.calcsize(NUMBER_CODES[type(data_type)]) - 1)
        return [v if type(v) is int and -half <= v < half else _wrapped(v, half) for v in values]
    if isinstance(data_type, T.DoubleType):
        return [v if isinstance(v, float) else None for v in values]
    if isinstance(data_type, T.FloatType):
        return [
            (v * 1e300 if abs(v) >= _FLOAT_OVERFLOW else v) if isinstance(v, float) else None for v in values
        ]
    if isinstance(data_type, T.BooleanType):
        return [v if isinstance(v, bool) else None for v in values]
    if isinstance(data_type, T.DecimalType):
        return _unscaled(data_type, values)
    if isinstance(data_type, T.BinaryType):
        return [
            v.encode() if isinstance(v, str) else v if isinstance(v, (bytes, bytearray)) else None
            for v in values
        ]
    if isinstance(data_type, T.ArrayType):
        return [v if isinstance(v, (list, tuple)) or type(v).__name__ == "array" else None for v in values]
    if isinstance(data_type, T.MapType):
        return [v if isinstance(v, dict) else None for v in values]
    if isinstance(data_type, T.StructType):
        width = len(data_type)
        return [v if type(v) is tuple and len(v) == width else data_type._field_values(v) for v in values]
    if type(data_type) in NUMBER_CODES:
        return list(map(data_type.toInternal, values))
    raise not_supported(f"Python values of type {data_type.simpleString()}")


def _wrapped(value: object, half: int) -> int | None:
    if isinstance(value, int) and not isinstance(value, bool) and -(2**63) <= value < 2**63:
        return (value + half) % (2 * half) - half
    return None


def _unscaled(data_type: T.DecimalType, values: Sequence[Any]) -> list[int | None]:
    import decimal

    context = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)

    def convert(value: object) -> int | None:
        if not isinstance(value, decimal.Decimal) or not value.is_finite():
            return None
        if value and value.adjusted() >= data_type.precision - data_type.scale:
            raise _decimal_overflow(value, data_type)
        number = int(context.to_integral_value(value.scaleb(data_type.scale, context)))
        if abs(number) >= 10**data_type.precision:
            raise _decimal_overflow(value, data_type)
        return number

    return list(map(convert, values))


def _decimal_overflow(value: object, data_type: T.DecimalType) -> Exception:
    from pyspark.errors import ArithmeticException

    condition = "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION"
    return ArithmeticException(
        f"[{condition}] {value} does not fit in {data_type.simpleString()}.", condition
    )


def _java_text(value: object) -> str:
    """What toString() gives for the object that the JVM makes of a Python value."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, float):
        return _java_double(float(value))
    if isinstance(value, (list, set)):
        return "[" + ", ".join(map(_java_text, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_java_text(key)}={_java_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (tuple, bytes, datetime.date)):  # Spark gives the JVM object's address or innards.
        raise not_supported(f"a {type(value).__name__} as the result of a UDF whose return type is string")
    return str(value)


def _java_double(value: float) -> str:
    if special := {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(repr(value)):
        return special
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    shortest = next(text for digits in range(1, 17) if float(text := f"{value:.{digits}e}") == value)
    mantissa, exponent = shortest.split("e")
    return f"{mantissa}E{int(exponent)}"
