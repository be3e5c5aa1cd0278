"""Assertions for the tests of a user's transformations."""

from __future__ import annotations

import decimal
import difflib
import itertools
import math
from typing import Any

from pyspark.errors import PySparkAssertionError
from pyspark.sql import types as T
from pyspark.sql.dataframe import DataFrame


def _failure(condition: str, message: str) -> PySparkAssertionError:
    return PySparkAssertionError(f"[{condition}] {message}", condition, {"error_msg": message})


def _difference(actual: list[str], expected: list[str]) -> str:
    return "\n".join(["--- actual", "+++ expected", *difflib.ndiff(actual, expected)])


def assertSchemaEqual(
    actual: T.StructType,
    expected: T.StructType,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
) -> None:
    def comparable(schema: T.StructType) -> T.DataType:
        if not isinstance(schema, T.StructType):
            raise _failure("NOT_STRUCT", f"Expected a StructType, got {type(schema).__name__}.")
        fields = sorted(schema, key=lambda field: field.name) if ignoreColumnOrder else schema.fields
        bare = T.StructType(
            [T.StructField("" if ignoreColumnName else f.name, f.dataType, f.nullable) for f in fields]
        )
        return bare.toNullable() if ignoreNullable else bare

    if repr(comparable(actual)) != repr(comparable(expected)):
        raise _failure(
            "DIFFERENT_SCHEMA", "Schemas do not match.\n" + _difference([repr(actual)], [repr(expected)])
        )


def _are_close(a: Any, b: Any, rtol: float, atol: float) -> bool:
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(_are_close(x, y, rtol, atol) for x, y in zip(a, b, strict=True))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_are_close(a[key], b[key], rtol, atol) for key in a)
    if type(a) is type(b) and isinstance(a, (float, decimal.Decimal)):
        return a == b or (math.isnan(a) and math.isnan(b)) or float(abs(a - b)) <= atol + rtol * float(abs(b))
    return bool(a == b)


def assertDataFrameEqual(
    actual: Any,
    expected: Any,
    checkRowOrder: bool = False,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
    ignoreColumnType: bool = False,
    maxErrors: int | None = None,
    showOnlyDiff: bool = False,
    includeDiffRows: bool = False,
) -> None:
    def prepared(side: Any) -> Any:
        if isinstance(side, list):
            return side
        if not isinstance(side, DataFrame):
            raise _failure("INVALID_TYPE_DF_EQUALITY_ARG", f"Expected a DataFrame or Rows, got {type(side)}.")
        names = sorted(side.columns) if ignoreColumnOrder else side.columns
        if ignoreColumnType:
            return side.select([side._column(name).cast("string").alias(name) for name in names])
        return side.select([side._column(name) for name in names]) if ignoreColumnOrder else side

    if actual is None and expected is None:
        return
    sides = [prepared(actual), prepared(expected)]
    if all(isinstance(side, DataFrame) for side in sides):
        assertSchemaEqual(sides[0].schema, sides[1].schema, ignoreNullable, ignoreColumnName=ignoreColumnName)
    rows = [side if isinstance(side, list) else side.collect() for side in sides]
    if not checkRowOrder:
        rows = [sorted(side, key=lambda row: str(tuple(row))) for side in rows]
    pairs = list(itertools.zip_longest(*rows))
    different = [(a, b) for a, b in pairs if not _are_close(a, b, rtol, atol)]
    if different:
        shown = different[:maxErrors] if showOnlyDiff or maxErrors else pairs
        headline = f"Results do not match: ( {100 * len(different) / len(pairs):.5f} % )\n"
        error = _failure(
            "DIFFERENT_ROWS", headline + _difference([str(a) for a, _ in shown], [str(b) for _, b in shown])
        )
        vars(error)["data"] = different[:maxErrors] if includeDiffRows else None
        raise error
