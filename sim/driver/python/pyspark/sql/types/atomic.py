"""DataType and the types that hold no others."""

from __future__ import annotations

import datetime

from _firedrill import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EPOCH = datetime.datetime(1970, 1, 1)
_EPOCH_DAY = _EPOCH.toordinal()
_MICROSECOND = datetime.timedelta(microseconds=1)


class DataType:
    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("pyspark.sql.types."):
            cls.__module__ = "pyspark.sql.types"  # As programs print it.

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._arguments()))})"

    def __hash__(self) -> int:
        return hash(repr(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and vars(self) == vars(other)

    def _arguments(self) -> tuple[object, ...]:
        return ()

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        from pyspark.sql.types.parsing import parse_ddl

        return parse_ddl(ddl)

    def simpleString(self) -> str:
        return self.typeName()

    def jsonValue(self) -> Any:
        return self.simpleString() if self._arguments() else self.typeName()

    def json(self) -> str:
        return channel.to_json(self.jsonValue(), sort_keys=True)

    def toNullable(self) -> DataType:
        return self

    def needConversion(self) -> bool:
        return type(self).toInternal is not DataType.toInternal

    def toInternal(self, obj: Any) -> Any:
        return obj

    def fromInternal(self, obj: Any) -> Any:
        return obj

    def _ddl(self) -> str:
        return self.simpleString().upper()

    def _branches(self) -> list[tuple[str, DataType, str]]:
        """For printSchema(): the name, type and note of each type within this one."""
        return []


class NullType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "void"


class AtomicType(DataType):
    pass


class NumericType(AtomicType):
    pass


class IntegralType(NumericType):
    pass


class FractionalType(NumericType):
    pass


class BooleanType(AtomicType):
    pass


class BinaryType(AtomicType):
    pass


class VariantType(AtomicType):
    pass


class ByteType(IntegralType):
    def simpleString(self) -> str:
        return "tinyint"


class ShortType(IntegralType):
    def simpleString(self) -> str:
        return "smallint"


class IntegerType(IntegralType):
    def simpleString(self) -> str:
        return "int"


class LongType(IntegralType):
    def simpleString(self) -> str:
        return "bigint"


class FloatType(FractionalType):
    pass


class DoubleType(FractionalType):
    pass


class DecimalType(FractionalType):
    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"

    def _arguments(self) -> tuple[object, ...]:
        return self.precision, self.scale

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"


class StringType(AtomicType):
    def __init__(self, collation: str = "UTF8_BINARY") -> None:
        self.collation = collation

    def _arguments(self) -> tuple[object, ...]:
        return () if self.collation == "UTF8_BINARY" else (self.collation,)

    def simpleString(self) -> str:
        return f"string collate {self.collation}" if self._arguments() else "string"


class _BoundedText(AtomicType):
    def __init__(self, length: int) -> None:
        self.length = length

    def _arguments(self) -> tuple[object, ...]:
        return (self.length,)

    def simpleString(self) -> str:
        return f"{self.typeName()}({self.length})"


class CharType(_BoundedText):
    pass


class VarcharType(_BoundedText):
    pass


class TimeType(AtomicType):
    def __init__(self, precision: int = 6) -> None:
        self.precision = precision

    def _arguments(self) -> tuple[object, ...]:
        return (self.precision,)

    def simpleString(self) -> str:
        return f"time({self.precision})"


class DateType(AtomicType):
    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else obj.toordinal() - _EPOCH_DAY

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else datetime.date.fromordinal(obj + _EPOCH_DAY)


class TimestampType(AtomicType):
    """A datetime without a zone is in the Python process's zone, whatever the session's is."""

    def toInternal(self, obj: Any) -> Any:
        if obj is None:
            return None
        offset = obj.utcoffset()
        if offset is None:  # Python's own conversion fails on the calendar's first and last days.
            offset = (obj if 1 < obj.year < 9999 else _EPOCH).astimezone().utcoffset()
        return (obj.replace(tzinfo=None) - _EPOCH - offset) // _MICROSECOND

    def fromInternal(self, obj: Any) -> Any:
        if obj is None:
            return None
        return datetime.datetime.fromtimestamp(obj // 1_000_000).replace(microsecond=obj % 1_000_000, fold=0)


class TimestampNTZType(AtomicType):
    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"

    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else (obj.replace(tzinfo=None) - _EPOCH) // _MICROSECOND

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else _EPOCH + obj * _MICROSECOND


class AnsiIntervalType(AtomicType):
    _FIELDS: tuple[str, ...] = ()

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        self.startField = startField or 0
        whole = len(self._FIELDS) - 1 if startField is None else startField
        self.endField = whole if endField is None else endField

    def _arguments(self) -> tuple[object, ...]:
        return self.startField, self.endField

    def simpleString(self) -> str:
        start, end = self._FIELDS[self.startField], self._FIELDS[self.endField]
        return f"interval {start}" if start == end else f"interval {start} to {end}"


class DayTimeIntervalType(AnsiIntervalType):
    _FIELDS = ("day", "hour", "minute", "second")
    DAY, HOUR, MINUTE, SECOND = range(4)

    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else obj // _MICROSECOND

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else obj * _MICROSECOND


class YearMonthIntervalType(AnsiIntervalType):
    _FIELDS = ("year", "month")
    YEAR, MONTH = range(2)


class CalendarIntervalType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "interval"
