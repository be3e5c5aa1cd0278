"""The names that a scenario's program is given, as a notebook is."""

from __future__ import annotations

from pyspark.errors.exceptions.base import not_supported
from pyspark.sql import functions
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.session import SparkSession

from _firedrill.dbutils import Utilities

_DISPLAYED_ROWS = 1000


def display(value: object, *arguments: object, **options: object) -> None:
    if arguments or options:
        raise not_supported("display() with options")
    if isinstance(value, DataFrame):
        value.show(_DISPLAYED_ROWS, truncate=False)
    else:
        print(value)


def given_names(parameters: dict[str, str]) -> dict[str, object]:
    spark = SparkSession.builder.getOrCreate()
    return {
        "spark": spark,
        "sc": spark.sparkContext,
        "F": functions,
        "dbutils": Utilities(parameters),
        "display": display,
    }
