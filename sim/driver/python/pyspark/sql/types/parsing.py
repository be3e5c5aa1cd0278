"""Types from JSON, which is read here, and from DDL, which the engine's parser reads."""

from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import require, value_error

from pyspark.sql.types import atomic, nested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAMED: dict[str, Any] = {
    kind.typeName(): kind
    for name, kind in (vars(atomic) | vars(nested)).items()
    if name.endswith("Type") and issubclass(kind, atomic.DataType)
}


def parse_json_value(value: Any) -> atomic.DataType:
    found: atomic.DataType
    if isinstance(value, dict):
        found = _NAMED[value["type"]].fromJson(value)
        return found
    name, _, rest = value.partition("(")
    if name in _NAMED:
        found = _NAMED[name](*(int(number) for number in rest.rstrip(")").split(",") if number))
        return found
    words = value.split()
    for interval in (atomic.DayTimeIntervalType, atomic.YearMonthIntervalType):
        if words[:1] == ["interval"] and words[1] in interval._FIELDS and words[-1] in interval._FIELDS:
            return interval(interval._FIELDS.index(words[1]), interval._FIELDS.index(words[-1]))
    raise value_error("CANNOT_PARSE_DATATYPE", f"Unable to parse datatype. {value}.", msg=value)


def parse_json_text(json_string: str) -> atomic.DataType:
    import json

    return parse_json_value(json.loads(json_string))


def parse_ddl(s: str) -> atomic.DataType:
    return parse_json_value(engine.ask("parse_type", text=s))


def as_type(given: atomic.DataType | str, name: str) -> atomic.DataType:
    require(given, (atomic.DataType, str), "NOT_DATATYPE_OR_STR", name)
    return parse_ddl(given) if isinstance(given, str) else given


def as_struct(given: atomic.DataType | str, name: str = "schema") -> nested.StructType:
    found = parse_ddl(given) if isinstance(given, str) else given
    require(found, nested.StructType, "NOT_STR_OR_STRUCT", name)
    assert isinstance(found, nested.StructType)
    return found
