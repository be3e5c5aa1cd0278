"""The {placeholders} of spark.sql(text, name=value)."""

from __future__ import annotations

import contextlib
import datetime
import itertools
import string
from collections.abc import Iterator
from typing import Any

from pyspark.sql.column import Column
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.session import SparkSession

from _firedrill.arguments import backquoted, value_error

_view_numbers = itertools.count()


class _Formatter(string.Formatter):
    def __init__(self) -> None:
        self.views: dict[DataFrame, str] = {}

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[object, str]:
        value, key = super().get_field(field_name, args, kwargs)
        return self._as_sql(value, field_name), key

    def _as_sql(self, value: object, field_name: str) -> object:
        if isinstance(value, DataFrame):
            if value not in self.views:
                self.views[value] = f"_pyspark_{next(_view_numbers)}"
                value.createOrReplaceTempView(self.views[value])
            return self.views[value]
        if isinstance(value, Column):
            if value._expr.kind != "name":
                message = f"Value `{value}` in `{field_name}` should be a plain column reference."
                raise value_error("VALUE_NOT_PLAIN_COLUMN_REFERENCE", message)
            name = value._expr.fields["name"]
            return name if "`" in name else ".".join(map(backquoted, name.split(".")))
        if isinstance(value, (str, datetime.date)):
            return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'") + "'"
        return value


@contextlib.contextmanager
def formatted(session: SparkSession, text: str, values: dict[str, Any]) -> Iterator[str]:
    """Each DataFrame among the values is a view for as long as the block runs."""
    formatter = _Formatter()
    try:
        yield formatter.vformat(text, (), values)
    finally:
        for view in formatter.views.values():
            session.catalog.dropTempView(view)
