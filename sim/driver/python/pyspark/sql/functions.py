"""The built-in functions. Only what has no SQL form is written here: the rest is made, when it is first
named, from its entry in the engine's registry."""

from __future__ import annotations

import builtins as _builtins

from _firedrill import registry as _registry
from _firedrill.arguments import require as _require
from _firedrill.engine import Expr as _Expr
from _firedrill.function_names import IN_PYSPARK as _IN_PYSPARK

from pyspark.sql import column as _column
from pyspark.sql.column import Column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyspark.sql.dataframe import DataFrame

_lambda = _registry.lambda_of


def _call(name: str, *columns: object, **fields: object) -> Column:
    return Column(_Expr("function", *_column.all_named(columns), name=name, **fields))


def col(col: str) -> Column:
    _require(col, str, "NOT_STR", "col")
    return Column(_column.named(col))


column = col


def lit(col: object) -> Column:
    if isinstance(col, list) and _builtins.any(isinstance(item, Column) for item in col):
        from _firedrill.arguments import value_error

        raise value_error("COLUMN_IN_LIST", "`lit` does not allow a Column in a list.")
    return Column(_column.valued(col))


def expr(str: str) -> Column:
    _require(str, _builtins.str, "NOT_STR", "str")
    return Column(_Expr("sql", text=str))


def when(condition: Column, value: object) -> Column:
    _require(condition, Column, "NOT_COLUMN", "condition")
    return _column.apply("when", condition, value)


def asc(col: Column | str) -> Column:
    return Column(_column.named(col)).asc()


def asc_nulls_last(col: Column | str) -> Column:
    return Column(_column.named(col)).asc_nulls_last()


def desc(col: Column | str) -> Column:
    return Column(_column.named(col)).desc()


def desc_nulls_first(col: Column | str) -> Column:
    return Column(_column.named(col)).desc_nulls_first()


asc_nulls_first = asc
desc_nulls_last = desc


def broadcast(df: DataFrame) -> DataFrame:
    from pyspark.sql.dataframe import DataFrame

    _require(df, DataFrame, "NOT_DATAFRAME", "df")
    return df.hint("broadcast")


def call_function(funcName: str, *cols: Column | str) -> Column:
    return _call(funcName, *cols)


def call_udf(udfName: str, *cols: Column | str) -> Column:
    return _call(udfName, *cols)


def current_database() -> Column:
    return _call("current_database")


def current_schema() -> Column:
    return _call("current_schema")


def struct(*cols: Any) -> Column:
    return _call("struct", *cols)


def grouping(col: Column | str) -> Column:
    return _call("grouping", col)


def grouping_id(*cols: Column | str) -> Column:
    return _call("grouping_id", *cols)


def window(
    timeColumn: Column | str,
    windowDuration: str,
    slideDuration: str | None = None,
    startTime: str | None = None,
) -> Column:
    durations = (windowDuration, slideDuration or windowDuration, startTime or "0 second")
    return _column.apply("window", Column(_column.named(timeColumn)), *durations).alias("window")


def count_distinct(col: Column | str, *cols: Column | str) -> Column:
    return _call("count", col, *cols, distinct=True)


def sum_distinct(col: Column | str) -> Column:
    return _call("sum", col, distinct=True)


def listagg_distinct(col: Column | str, delimiter: object = None) -> Column:
    return _call("listagg", col, *([] if delimiter is None else [lit(delimiter)]), distinct=True)


def string_agg_distinct(col: Column | str, delimiter: object = None) -> Column:
    return _call("string_agg", col, *([] if delimiter is None else [lit(delimiter)]), distinct=True)


countDistinct = count_distinct
sumDistinct = sum_distinct

_NOT_EXPORTED = ("random", "uuid", "chr")  # They would shadow Python's own.
_FROM_UDF_MODULE = ("udf", "pandas_udf", "PandasUDFType", "UserDefinedFunction")


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return [key for key in {**_IN_PYSPARK, **dict.fromkeys(_FROM_UDF_MODULE)} if key not in _NOT_EXPORTED]
    if name in _FROM_UDF_MODULE:
        from pyspark.sql import udf

        return getattr(udf, name)
    if name in ("DataFrame", "StringType", "StructType", "ArrayType"):  # F.StringType() works in PySpark too.
        from pyspark.sql import dataframe, types

        return getattr(dataframe if name == "DataFrame" else types, name)
    if name not in _IN_PYSPARK:
        raise AttributeError(f"module 'pyspark.sql.functions' has no attribute {name!r}")
    return globals().setdefault(name, _registry.python_function(name))


def __dir__() -> list[str]:
    return sorted(__getattr__("__all__"))
