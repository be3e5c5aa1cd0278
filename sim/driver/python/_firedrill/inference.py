"""Schemas for Python values: found from them, or checked against them, as createDataFrame does."""

from __future__ import annotations

import datetime

from pyspark.sql import types as T

from _firedrill.arguments import is_a, type_error, value_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

PLAIN_TYPES: dict[type, T.DataType] = {
    type(None): T.NullType(),
    bool: T.BooleanType(),
    int: T.LongType(),
    float: T.DoubleType(),
    str: T.StringType(),
    bytes: T.BinaryType(),
    bytearray: T.BinaryType(),
    datetime.date: T.DateType(),
    datetime.datetime: T.TimestampType(),
    datetime.timedelta: T.DayTimeIntervalType(),
    datetime.time: T.TimeType(),
}


def is_decimal(value: object) -> bool:
    return is_a(value, "decimal", "Decimal")


def infer_type(value: Any) -> T.DataType:
    if (plain := PLAIN_TYPES.get(type(value))) is not None:
        return plain
    if is_decimal(value):
        return T.DecimalType(38, 18)
    if isinstance(value, dict):
        return T.MapType(common_type(value), common_type(value.values()))
    if isinstance(value, list):
        return T.ArrayType(common_type(value))
    if isinstance(value, tuple) or hasattr(value, "__dict__"):
        return _infer_row(value, ())
    name = type(value).__name__
    raise type_error("UNSUPPORTED_DATA_TYPE", f"Unsupported DataType `{name}`.", data_type=name)


def common_type(values: Iterable[Any]) -> T.DataType:
    common: T.DataType = T.NullType()
    last = common
    for value in values:
        if (found := infer_type(value)) is not last:
            common, last = merge_types(common, found), found
    return common


def _named_values(row: Any, names: Sequence[str]) -> Iterable[tuple[str, Any]]:
    if isinstance(row, dict):
        return sorted(row.items())
    if isinstance(row, (tuple, list)):
        own = getattr(row, "__fields__", None) or getattr(row, "_fields", None)
        return zip(own or _padded(names, len(row)), row, strict=False)
    if hasattr(row, "__dict__"):
        return sorted(vars(row).items())
    name = type(row).__name__
    raise type_error(
        "CANNOT_INFER_SCHEMA_FOR_TYPE", f"Can not infer schema for type: `{name}`.", data_type=name
    )


def _padded(names: Sequence[str], width: int) -> list[str]:
    return [*names, *(f"_{place + 1}" for place in range(len(names), width))]


def _infer_row(row: Any, names: Sequence[str]) -> T.StructType:
    fields = []
    for name, value in _named_values(row, names):
        try:
            fields.append(T.StructField(name, infer_type(value)))
        except TypeError as error:
            if getattr(error, "_condition", None) != "UNSUPPORTED_DATA_TYPE":
                raise
            message = f"Unable to infer the type of the field `{name}`."
            raise type_error("CANNOT_INFER_TYPE_FOR_FIELD", message, field_name=name) from error
    return T.StructType(fields)


def merge_types(a: T.DataType, b: T.DataType) -> T.DataType:
    if isinstance(a, T.NullType) or (isinstance(a, T.AtomicType) and isinstance(b, T.StringType)):
        return b
    if isinstance(b, T.NullType) or (isinstance(b, T.AtomicType) and isinstance(a, T.StringType)):
        return a
    if isinstance(a, T.StructType) and isinstance(b, T.StructType):
        return _merge_structs(a, b)
    if isinstance(a, T.ArrayType) and isinstance(b, T.ArrayType):
        return T.ArrayType(merge_types(a.elementType, b.elementType))
    if isinstance(a, T.MapType) and isinstance(b, T.MapType):
        return T.MapType(merge_types(a.keyType, b.keyType), merge_types(a.valueType, b.valueType))
    if type(a) is not type(b):
        first, second = type(a).__name__, type(b).__name__
        message = f"Can not merge type `{first}` and `{second}`."
        raise type_error("CANNOT_MERGE_TYPE", message, data_type1=first, data_type2=second)
    return a


def _merge_structs(a: T.StructType, b: T.StructType) -> T.StructType:
    if a.names == b.names:  # By position, since a name may repeat.
        others = [field.dataType for field in b]
    else:
        by_name = {field.name: field.dataType for field in b}
        others = [by_name.get(name, T.NullType()) for name in a.names]
    merged = [
        T.StructField(f.name, merge_types(f.dataType, other)) for f, other in zip(a, others, strict=True)
    ]
    return T.StructType(merged + [field for field in b if field.name not in a.names])


def has_null_type(data_type: T.DataType) -> bool:
    if isinstance(data_type, T.StructType):
        return any(has_null_type(field.dataType) for field in data_type)
    if isinstance(data_type, T.ArrayType):
        return has_null_type(data_type.elementType)
    if isinstance(data_type, T.MapType):
        return has_null_type(data_type.keyType) or has_null_type(data_type.valueType)
    return isinstance(data_type, T.NullType)


def _shape(row: Any) -> tuple[Any, ...] | None:
    """Its own names, then the class of each value."""
    kind = type(row)
    if kind is tuple or kind is list:
        return (None, *map(type, row))
    if kind is dict:
        return (tuple(row), *map(type, row.values()))
    return (tuple(row._names() or ()), *map(type, row)) if kind is T.Row else None


def infer_schema(rows: Sequence[Any], names: Sequence[str]) -> T.StructType:
    """Rows that have names of their own keep them. See renamed()."""
    if not rows:
        raise value_error("CANNOT_INFER_EMPTY_SCHEMA", "Can not infer schema from an empty dataset.")
    schema = _infer_row(rows[0], names)
    plain_shapes = set()
    for row in rows:
        # A row adds nothing after another with the same names and plain classes.
        if (shape := _shape(row)) is not None:
            if shape in plain_shapes:
                continue
            if all(kind in PLAIN_TYPES for kind in shape[1:]):
                plain_shapes.add(shape)
        schema = _merge_structs(schema, _infer_row(row, names))
    if has_null_type(schema):
        raise value_error("CANNOT_DETERMINE_TYPE", "Some of types cannot be determined after inferring.")
    return schema


def renamed(schema: T.StructType, names: Sequence[str]) -> T.StructType:
    if len(names) > len(schema):
        raise IndexError(f"list index out of range: {len(names)} names for {len(schema)} columns")
    all_names = [*names, *schema.names[len(names) :]]
    return T.StructType([T.StructField(name, f.dataType) for name, f in zip(all_names, schema, strict=True)])


_ACCEPTED_CLASSES: dict[type, type | tuple[type, ...]] = {
    T.BooleanType: bool,
    T.ByteType: int,
    T.ShortType: int,
    T.IntegerType: int,
    T.LongType: int,
    T.FloatType: float,
    T.DoubleType: float,
    T.BinaryType: (bytes, bytearray),
    T.DateType: datetime.date,
    T.TimestampType: datetime.datetime,
    T.TimestampNTZType: datetime.datetime,
    T.DayTimeIntervalType: datetime.timedelta,
    T.ArrayType: (list, tuple),
    T.MapType: dict,
}
_INTEGER_BITS: dict[type, int] = {T.ByteType: 8, T.ShortType: 16, T.IntegerType: 32, T.LongType: 64}


def verify(values: Sequence[Any], data_type: T.DataType, nullable: bool, place: str = "") -> None:
    """Checks a whole column. `place` is as in "field a in field b", and empty for rows."""
    present = [value for value in values if value is not None]
    if not nullable and len(present) < len(values):
        if not place:
            raise value_error("FIELD_NOT_NULLABLE", "Field is not nullable, but got None.")
        message = f"{place}: This field is not nullable, but got None."
        raise value_error("FIELD_NOT_NULLABLE_WITH_NAME", message, field_name=place)
    if isinstance(data_type, T.StructType):
        _verify_structs(present, data_type, place)
        return

    accepted = _ACCEPTED_CLASSES.get(type(data_type), object)
    wants_decimals = isinstance(data_type, T.DecimalType)
    refused = bool if accepted is int else ()
    # One value answers for its class. In the order of first sight, the first that is refused comes first.
    classes = list(map(type, present))
    for value in (present[classes.index(kind)] for kind in dict.fromkeys(classes)):
        is_accepted = is_decimal(value) if wants_decimals else isinstance(value, accepted)
        if not is_accepted or isinstance(value, refused):
            raise _unacceptable(value, repr(data_type), place)
    if (bits := _INTEGER_BITS.get(type(data_type))) and present:
        low, high = -(2 ** (bits - 1)), 2 ** (bits - 1) - 1
        for value in (min(present), max(present)):
            if not low <= value <= high:
                message = f"Value for `obj` must be between {low} and {high} (inclusive), got {value}"
                raise value_error("VALUE_OUT_OF_BOUNDS", message, arg_name="obj", actual=str(value))
    elif isinstance(data_type, T.ArrayType):
        elements = [element for value in present for element in value]
        verify(elements, data_type.elementType, data_type.containsNull, f"element in array {place}")
    elif isinstance(data_type, T.MapType):
        verify([key for value in present for key in value], data_type.keyType, False, f"key of map {place}")
        items = [item for value in present for item in value.values()]
        verify(items, data_type.valueType, data_type.valueContainsNull, f"value of map {place}")


def _verify_structs(values: Sequence[Any], schema: T.StructType, place: str) -> None:
    are_whole_tuples = set(map(type, values)) <= {tuple, T.Row} and set(map(len, values)) <= {len(schema)}
    rows: list[Any] = list(values) if are_whole_tuples else []
    for value in () if are_whole_tuples else values:
        if not isinstance(value, (tuple, list, dict)) and not hasattr(value, "__dict__"):
            raise _unacceptable(value, repr(schema), place)
        rows.append(schema._field_values(value, place))
    for index, field in enumerate(schema):
        inner = f"field {field.name} in {place}" if place else f"field {field.name}"
        verify([row[index] for row in rows], field.dataType, field.nullable, inner)


def _unacceptable(value: object, wanted: str, place: str) -> Exception:
    message = f"{wanted} can not accept object {value!r} in type {type(value)}."
    details = {"data_type": wanted, "obj": repr(value), "obj_type": str(type(value))}
    if not place:
        return type_error("FIELD_DATA_TYPE_UNACCEPTABLE", message, **details)
    return type_error(
        "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME", f"{place}: {message}", field_name=place, **details
    )
