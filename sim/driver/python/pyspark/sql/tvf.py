from __future__ import annotations

from collections.abc import Callable

from _firedrill import engine

from pyspark.sql.column import valued
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.session import SparkSession


class TableValuedFunction:
    """Any generator, such as explode or inline, as a table."""

    def __init__(self, sparkSession: SparkSession) -> None:
        self._session = sparkSession
        self.range = sparkSession.range

    def __getattr__(self, name: str) -> Callable[..., DataFrame]:
        def table(*arguments: object) -> DataFrame:
            plan = engine.transform(
                "table_function", name=name, arguments=[valued(each) for each in arguments]
            )
            return DataFrame(plan, self._session)

        return table
