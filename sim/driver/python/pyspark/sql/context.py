from __future__ import annotations

from typing import Any

from pyspark.context import SparkContext
from pyspark.sql.session import SparkSession


class SQLContext:
    """The entry point before Spark 2, which old tutorials still use."""

    def __init__(self, sparkContext: SparkContext | SparkSession) -> None:
        is_session = isinstance(sparkContext, SparkSession)
        self.sparkSession = sparkContext if is_session else SparkSession.builder.getOrCreate()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.sparkSession, name)
