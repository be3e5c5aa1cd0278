"""Columns as pandas Series, and back."""

from __future__ import annotations

import datetime
from typing import Any

import numpy
import pandas
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import types as T

from _firedrill import inference, wire
from _firedrill.arguments import type_error, value_error
from _firedrill.literals import NUMPY_TYPES

_MACHINE_NUMBERS = (T.BooleanType, T.IntegralType, T.FloatType, T.DoubleType)
_TIMES = (T.TimestampType, T.TimestampNTZType, T.DayTimeIntervalType)


def _objects(values: list[Any]) -> Any:
    return numpy.fromiter(values, dtype=object, count=len(values))


class Reading:
    """A UDF's arguments come through Arrow in Spark, so that arrays are NumPy's and structs dicts.
    By default toPandas() gives the lists and Rows of collect()."""

    def __init__(self, zone: str | None, as_arrow_does: bool) -> None:
        self._zone = zone
        self._as_arrow_does = as_arrow_does

    def frame(self, reader: wire.Reader, schema: T.StructType, size: int) -> Any:
        columns = {place: self._series(reader, field.dataType, size) for place, field in enumerate(schema)}
        frame = pandas.DataFrame(columns, index=range(size))
        frame.columns = schema.names  # set_axis() would copy the values.
        return frame

    def argument(self, reader: wire.Reader, data_type: T.DataType, size: int) -> Any:
        if not isinstance(data_type, T.StructType):
            return self._series(reader, data_type, size)
        reader.buffer()  # A NULL struct is a row of NULLs.
        return self.frame(reader, data_type, size)

    def _series(self, reader: wire.Reader, data_type: T.DataType, size: int) -> Any:
        if not isinstance(data_type, _MACHINE_NUMBERS + _TIMES):
            values = reader.column(data_type, size)
            if self._as_arrow_does and not isinstance(data_type, T.AtomicType):
                values = [_as_arrow_gives(value, data_type) for value in values]
            return pandas.Series(_objects(values))
        nulls = numpy.frombuffer(reader.buffer(), bool)
        code = wire.NUMBER_CODES[type(data_type)]
        series = pandas.Series(numpy.frombuffer(reader.buffer(), "int64" if code == "q" else code).copy())
        if isinstance(data_type, _TIMES):
            family = "timedelta64" if isinstance(data_type, T.DayTimeIntervalType) else "datetime64"
            series = series.astype(f"{family}[us]")
            series = (series.mask(nulls) if len(nulls) else series).astype(f"{family}[ns]")
            if isinstance(data_type, T.TimestampType):
                series = series.dt.tz_localize("UTC").dt.tz_convert(self._zone).dt.tz_localize(None)
            return series
        if not len(nulls):
            return series
        if isinstance(data_type, T.BooleanType):
            return series.astype(object).where(~nulls, None)
        return (series.astype("float64") if isinstance(data_type, T.IntegralType) else series).mask(nulls)


def _as_arrow_gives(value: Any, data_type: T.DataType) -> Any:
    if value is None:
        return None
    if isinstance(data_type, T.StructType):
        return {f.name: _as_arrow_gives(item, f.dataType) for f, item in zip(data_type, value, strict=True)}
    if isinstance(data_type, T.MapType):
        return {key: _as_arrow_gives(item, data_type.valueType) for key, item in value.items()}
    if not isinstance(data_type, T.ArrayType):
        return value
    element = data_type.elementType
    if isinstance(element, _MACHINE_NUMBERS) and None not in value:
        return numpy.array(value, wire.NUMBER_CODES[type(element)])
    if isinstance(element, (T.IntegralType, T.FloatType, T.DoubleType)):
        return numpy.array(value, float)
    return _objects([_as_arrow_gives(item, element) for item in value])


def _is_missing(value: object) -> bool:
    return (
        value is None
        or value is pandas.NA
        or value is pandas.NaT
        or (isinstance(value, float) and value != value)
    )


class Writing:
    """Takes results as Arrow does: NaN is NULL, numbers convert if nothing is lost, and the rest must fit."""

    def __init__(self, zone: str) -> None:
        self._zone = zone

    def column(self, data_type: T.DataType, values: Any) -> bytes:
        writer = wire.Writer()
        if isinstance(data_type, T.StructType) and isinstance(values, pandas.DataFrame):
            writer.buffer(b"")
            return writer.finish() + self.frames(data_type, [values])[1]
        self._write(writer, data_type, pandas.Series(values))
        return writer.finish()

    def frames(self, schema: T.StructType, frames: list[Any]) -> tuple[int, bytes]:
        parts = [part for frame in frames if len(part := _in_order(frame, schema))]
        if not parts:
            return 0, b""
        whole, writer = pandas.concat(parts), wire.Writer()
        for place, field in enumerate(schema):
            self._write(writer, field.dataType, whole[place])
        return len(whole), writer.finish()

    def _write(self, writer: wire.Writer, data_type: T.DataType, series: Any) -> None:
        is_plain = isinstance(series.dtype, numpy.dtype) and series.dtype.kind in "biuf"
        if not (is_plain and isinstance(data_type, _MACHINE_NUMBERS)):
            values = series.tolist()
            if not (isinstance(data_type, T.StringType) and set(map(type, values)) <= {str, type(None)}):
                values = [self._python_value(value, data_type) for value in values]
            inference.verify(values, data_type, nullable=True)
            writer.column(data_type, values)
            return
        numbers = series.to_numpy()
        if has_nulls := (nulls := numbers != numbers).any():
            numbers = numpy.where(nulls, 0, numbers)
        with numpy.errstate(all="ignore"):
            converted = numbers.astype(wire.NUMBER_CODES[type(data_type)])
        if isinstance(data_type, T.IntegralType) and (converted != numbers).any():
            raise _unconvertible(numbers[converted != numbers][0].item(), data_type)
        writer.buffer(nulls.tobytes() if has_nulls else b"")
        writer.buffer(converted.tobytes())

    def _python_value(self, value: Any, data_type: T.DataType) -> Any:
        if isinstance(value, (numpy.generic, numpy.ndarray)):
            value = value.tolist()
        if _is_missing(value):
            return None
        if isinstance(data_type, T.ArrayType) and isinstance(value, (list, tuple, set)):
            return [self._python_value(item, data_type.elementType) for item in value]
        if isinstance(data_type, T.MapType):
            return {key: self._python_value(item, data_type.valueType) for key, item in dict(value).items()}
        if isinstance(data_type, T.StructType):
            items = data_type._field_values(value) or ()
            return tuple(
                self._python_value(item, f.dataType) for f, item in zip(data_type, items, strict=True)
            )
        if isinstance(data_type, T.TimestampType) and isinstance(value, datetime.datetime):
            return _python_time(value, self._zone)
        if isinstance(data_type, (T.FloatType, T.DoubleType)) and isinstance(value, int):
            return float(value)
        if isinstance(data_type, T.IntegralType) and isinstance(value, (float, bool)) and value == int(value):
            return int(value)
        if isinstance(data_type, T.StringType) and not isinstance(value, str):
            raise _unconvertible(value, data_type)
        return value


def _unconvertible(value: object, data_type: T.DataType) -> Exception:
    message = f"The pandas value {value!r} cannot be converted to {data_type.simpleString()} without loss."
    return value_error("CANNOT_CONVERT_TYPE", message)


def _in_order(frame: Any, schema: T.StructType) -> Any:
    """The frame's columns in the schema's order: by name if they have names, else by place."""
    if not isinstance(frame, pandas.DataFrame):
        message = (
            "Return type of the user-defined function should be pandas.DataFrame, but is "
            f"{type(frame).__name__}."
        )
        raise type_error("UDF_RETURN_TYPE", message)
    if frame.empty and not len(frame.columns):
        return frame
    has_names = any(isinstance(name, str) for name in frame.columns)
    if set(frame.columns) != set(schema.names) if has_names else len(frame.columns) != len(schema):
        condition = f"RESULT_{'COLUMNS' if has_names else 'LENGTH'}_MISMATCH_FOR_PANDAS_UDF"
        message = f"The returned pandas.DataFrame has the columns {list(frame.columns)}, not {schema.names}."
        raise PySparkRuntimeError(f"[{condition}] {message}", condition)
    return (frame[schema.names] if has_names else frame).set_axis(range(len(schema)), axis=1)


def _python_time(value: datetime.datetime, zone: str | None) -> Any:
    """A time without a zone is in the session's."""
    stamp = pandas.Timestamp(value)
    return (stamp if stamp.tzinfo else stamp.tz_localize(zone, ambiguous=False)).to_pydatetime(warn=False)


def records(frame: Any, zone: str | None) -> list[tuple[Any, ...]]:
    """Rows of Python's own values. NaN stays NaN, as it does when Spark does not use Arrow."""

    def plain(value: Any) -> Any:
        if value is pandas.NaT or value is pandas.NA:
            return None
        if isinstance(value, pandas.Timestamp):
            return _python_time(value, zone)
        if isinstance(value, pandas.Timedelta):
            return value.to_pytimedelta()
        return value.tolist() if isinstance(value, (numpy.generic, numpy.ndarray)) else value

    def column(values: list[Any]) -> list[Any]:
        return values if set(map(type, values)) <= inference.PLAIN_TYPES.keys() else list(map(plain, values))

    return list(zip(*(column(series.tolist()) for _, series in frame.items()), strict=True))


def schema_of(frame: Any) -> T.StructType:
    """As Arrow finds it: by each column's dtype, or else by its values."""

    def type_of(series: Any) -> T.DataType:
        if (number := NUMPY_TYPES.get(str(series.dtype).lower())) is not None:
            return number
        values = [row[0] for row in records(series.dropna().to_frame(), "UTC")]
        if values and all(map(inference.is_decimal, values)):
            scale = max(0, *(-value.as_tuple().exponent for value in values))
            return T.DecimalType(max(1, scale + max(0, *(value.adjusted() + 1 for value in values))), scale)
        if values and all(isinstance(value, dict) for value in values):
            return inference.infer_schema(values, ())
        return inference.common_type(values)

    return T.StructType([T.StructField(str(name), type_of(series)) for name, series in frame.items()])


def as_frame(array: Any) -> Any:
    """Takes a table of pandas, Arrow or NumPy."""
    if isinstance(array, pandas.DataFrame):
        return array
    if not isinstance(array, numpy.ndarray):
        return array.to_pandas(integer_object_nulls=True)
    if array.ndim not in (1, 2):
        raise value_error("INVALID_NDARRAY_DIMENSION", "NumPy array input should be of 1 or 2 dimensions.")
    width = 1 if array.ndim == 1 else array.shape[1]
    return pandas.DataFrame(
        array, columns=["value"] if width == 1 else [f"_{place + 1}" for place in range(width)]
    )
