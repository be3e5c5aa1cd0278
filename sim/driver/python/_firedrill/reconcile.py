"""DataFrame.to(): columns and struct fields are matched by name, then cast as an INSERT casts them."""

from __future__ import annotations

from pyspark.errors.exceptions.captured import AnalysisException
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.column import Column, apply
from pyspark.sql.dataframe import DataFrame

_DATES = (T.DateType, T.TimestampType, T.TimestampNTZType)


def _is_storable(source: T.DataType, target: T.DataType) -> bool:
    if isinstance(source, T.NullType) or type(source) is type(target):
        return True
    if isinstance(target, T.StringType):
        return isinstance(source, T.AtomicType)
    return any(
        isinstance(source, family) and isinstance(target, family) for family in (T.NumericType, _DATES)
    )


def _converted(value: Column, source: T.DataType, target: T.DataType, name: str) -> Column:
    if source == target:
        return value
    if isinstance(source, T.StructType) and isinstance(target, T.StructType):
        fields = _matched([value[field.name] for field in source], source, target)
        return F.when(value.isNotNull(), apply("struct", *fields))
    if isinstance(source, T.ArrayType) and isinstance(target, T.ArrayType):
        inner, wanted = source.elementType, target.elementType
        return apply("transform", value, F._lambda(lambda element: _converted(element, inner, wanted, name)))
    if not _is_storable(source, target):
        message = (
            f'Column or field `{name}` is of type "{source._ddl()}" while it\'s required to be '
            f'"{target._ddl()}".'
        )
        raise AnalysisException(
            f"[INVALID_COLUMN_OR_FIELD_DATA_TYPE] {message}", "INVALID_COLUMN_OR_FIELD_DATA_TYPE"
        )
    return value.cast(target)


def _matched(values: list[Column], source: T.StructType, target: T.StructType) -> list[Column]:
    known = {field.name.lower(): (value, field) for value, field in zip(values, source, strict=True)}
    columns = []
    for wanted in target:
        value, field = known.get(wanted.name.lower(), (F.lit(None), T.StructField(wanted.name, T.NullType())))
        if field.nullable and not wanted.nullable:
            message = f"Column or field `{wanted.name}` is nullable while it's required to be non-nullable."
            raise AnalysisException(f"[NULLABLE_COLUMN_OR_FIELD] {message}", "NULLABLE_COLUMN_OR_FIELD")
        converted = _converted(value, field.dataType, wanted.dataType, wanted.name)
        columns.append(converted.alias(wanted.name, metadata=field.metadata | wanted.metadata or None))
    return columns


def columns_for(frame: DataFrame, schema: T.StructType) -> list[Column]:
    return _matched([frame._column(name) for name in frame.columns], frame.schema, schema)
