from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import backquoted, leaves_out
from pyspark.errors import AnalysisException
from pyspark.sql.column import named
from pyspark.sql.dataframe import DataFrame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pyspark.sql.column import Column
    from pyspark.sql.session import SparkSession

    Expression = str | Column
    Values = dict[str, Expression]

__all__ = ["DeltaMergeBuilder", "DeltaTable"]


def _expression(given: Expression | None) -> engine.Expr | None:
    if given is None:
        return None
    return engine.Expr("sql", text=given) if isinstance(given, str) else named(given)


def _assignments(values: Values | None, argument: str) -> list[tuple[str, engine.Expr | None]]:
    if not isinstance(values, dict):
        raise ValueError(f"'{argument}' must be a dict of column names and their values")
    return [(column, _expression(value)) for column, value in values.items()]


@leaves_out(
    "clone convertToDelta create createIfNotExists createOrReplace detail optimize replace restoreToVersion"
)
class DeltaTable:
    def __init__(self, spark: SparkSession, name: list[str], alias: str = "") -> None:
        self._spark = spark
        self._name = name
        self._alias = alias
        self._quoted = ".".join(map(backquoted, name))
        self.history(0)  # Fails unless it is such a table.

    @classmethod
    def forName(cls, sparkSession: SparkSession, tableOrViewName: str) -> Self:
        return cls(sparkSession, engine.ask("parse_name", text=tableOrViewName))

    @classmethod
    def forPath(cls, sparkSession: SparkSession, path: str) -> Self:
        return cls(sparkSession, ["delta", path])

    @classmethod
    def isDeltaTable(cls, sparkSession: SparkSession, identifier: str) -> bool:
        try:
            cls.forPath(sparkSession, identifier)
        except AnalysisException as error:
            if error.getCondition() not in ("PATH_NOT_FOUND", "DELTA_MISSING_DELTA_TABLE"):
                raise
            return False
        return True

    def alias(self, aliasName: str) -> DeltaTable:
        return DeltaTable(self._spark, self._name, aliasName)

    def toDF(self) -> DataFrame:
        frame = self._spark.table(self._quoted)
        return frame.alias(self._alias) if self._alias else frame

    def history(self, limit: int | None = None) -> DataFrame:
        return self._spark.sql(
            f"DESCRIBE HISTORY {self._quoted}" + ("" if limit is None else f" LIMIT {int(limit)}")
        )

    def vacuum(self, retentionHours: float = 168) -> DataFrame:
        return self._spark.sql(f"VACUUM {self._quoted} RETAIN {-int(-retentionHours // 1)} HOURS")

    def _change(self, what: str, condition: Expression | None, **details: Any) -> DataFrame:
        handle = engine.call(
            "change_table",
            what=what,
            table=self._name,
            alias=self._alias,
            condition=_expression(condition),
            **details,
        )
        return DataFrame(engine.Plan(handle), self._spark)

    def delete(self, condition: Expression | None = None) -> None:
        self._change("delete", condition)

    def update(self, condition: Expression | None = None, set: Values | None = None) -> None:
        self._change("update", condition, values=_assignments(set, "set"))

    def merge(self, source: DataFrame, condition: Expression) -> DeltaMergeBuilder:
        if condition is None:
            raise ValueError("'condition' in merge cannot be None")
        return DeltaMergeBuilder(self, condition, {"plan": source._analysed, "clauses": []})


class DeltaMergeBuilder:
    def __init__(self, table: DeltaTable, on: Expression, details: dict[str, Any]) -> None:
        self._table = table
        self._on = on
        self._details = details

    def _with(self, **details: Any) -> DeltaMergeBuilder:
        return DeltaMergeBuilder(self._table, self._on, self._details | details)

    def _when(
        self, then: str, condition: Expression | None, values: object = None, by_source: bool = False
    ) -> DeltaMergeBuilder:
        clause = {"then": then, "condition": _expression(condition), "values": values, "by_source": by_source}
        return self._with(clauses=[*self._details["clauses"], clause])

    def whenMatchedUpdate(
        self, condition: Expression | None = None, set: Values | None = None
    ) -> DeltaMergeBuilder:
        return self._when("update", condition, _assignments(set, "set"))

    def whenMatchedUpdateAll(self, condition: Expression | None = None) -> DeltaMergeBuilder:
        return self._when("update", condition)

    def whenMatchedDelete(self, condition: Expression | None = None) -> DeltaMergeBuilder:
        return self._when("delete", condition)

    def whenNotMatchedInsert(
        self, condition: Expression | None = None, values: Values | None = None
    ) -> DeltaMergeBuilder:
        return self._when("insert", condition, _assignments(values, "values"))

    def whenNotMatchedInsertAll(self, condition: Expression | None = None) -> DeltaMergeBuilder:
        return self._when("insert", condition)

    def whenNotMatchedBySourceUpdate(
        self, condition: Expression | None = None, set: Values | None = None
    ) -> DeltaMergeBuilder:
        return self._when("update", condition, _assignments(set, "set"), by_source=True)

    def whenNotMatchedBySourceDelete(self, condition: Expression | None = None) -> DeltaMergeBuilder:
        return self._when("delete", condition, by_source=True)

    def withSchemaEvolution(self) -> DeltaMergeBuilder:
        return self._with(evolves_schema=True)

    def execute(self) -> DataFrame:
        return self._table._change("merge", self._on, **self._details)
