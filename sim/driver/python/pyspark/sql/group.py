from __future__ import annotations

from _firedrill.arguments import leaves_out, spread
from _firedrill.engine import Expr

from pyspark.errors.exceptions.captured import AnalysisException, UnsupportedOperationException
from pyspark.sql.column import Column, apply, named, valued
from pyspark.sql.types import NumericType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from pyspark.sql.dataframe import DataFrame
    from pyspark.sql.types import StructType

_DICT_AGGREGATES = {"mean": "avg", "average": "avg", "std": "stddev", "size": "count"}


@leaves_out("applyInArrow applyInPandasWithState cogroup transformWithState transformWithStateInPandas")
class GroupedData:
    def __init__(
        self,
        frame: DataFrame,
        keys: list[Expr],
        sets: list[list[int]] | None = None,
        pivot: dict[str, object] | None = None,
    ) -> None:
        self._frame = frame
        self._keys = keys
        self._sets = sets
        self._pivot = pivot

    def __repr__(self) -> str:
        from _firedrill.spelling import spelled

        columns = [f"{name}: {data_type}" for name, data_type in self._frame.dtypes]
        more = len(columns) - 2
        value = ", ".join(columns[:2]) + (f" ... {more} more field{'s' * (more > 1)}" if more > 0 else "")
        kind = "Pivot" if self._pivot else "GroupingSets" if self._sets else "GroupBy"
        return (
            f"GroupedData[grouping expressions: [{', '.join(map(spelled, self._keys))}], value: "
            f"[{value}], type: {kind}]"
        )

    def _aggregate(self, columns: Sequence[Column]) -> DataFrame:
        items = [column._expr for column in columns]
        if self._pivot:
            return self._frame._step("pivot", keys=self._keys, aggregates=items, **self._pivot)
        return self._frame._step(
            "aggregate", keys=self._keys, items=self._keys + items, grouping_sets=self._sets
        )

    def agg(self, *exprs: Any) -> DataFrame:
        assert exprs, "exprs should not be empty"
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            from _firedrill.jvm_maps import scala_order

            columns = []
            for name in scala_order(exprs[0]):
                how = exprs[0][name].lower()
                columns.append(
                    apply(_DICT_AGGREGATES.get(how) or how, 1 if name == "*" else self._frame[name])
                )
            return self._aggregate(columns)
        assert all(isinstance(column, Column) for column in exprs), "all exprs should be Column"
        return self._aggregate(exprs)

    def count(self) -> DataFrame:
        return self._aggregate([apply("count", 1).alias("count")])

    def _over_numbers(self, function: str, cols: Sequence[Any]) -> DataFrame:
        frame, names = self._frame, spread(cols)
        if not names:
            numeric = [field.name for field in frame.schema if isinstance(field.dataType, NumericType)]
            return self._aggregate([apply(function, frame._column(name)) for name in numeric])
        columns = [frame[name] for name in names]
        for name, field in zip(
            names, frame._step("project", items=[c._expr for c in columns]).schema, strict=False
        ):
            if not isinstance(field.dataType, NumericType):
                message = (
                    f'"{name}" is not a numeric column. Aggregation function can only be applied on a '
                    "numeric column."
                )
                raise AnalysisException(message, "_LEGACY_ERROR_TEMP_1323")
        return self._aggregate([apply(function, column) for column in columns])

    def avg(self, *cols: str) -> DataFrame:
        return self._over_numbers("avg", cols)

    mean = avg

    def max(self, *cols: str) -> DataFrame:
        return self._over_numbers("max", cols)

    def min(self, *cols: str) -> DataFrame:
        return self._over_numbers("min", cols)

    def sum(self, *cols: str) -> DataFrame:
        return self._over_numbers("sum", cols)

    def pivot(self, pivot_col: str | Column, values: list[Any] | None = None) -> GroupedData:
        if self._pivot or self._sets:
            condition = "REPEATED_CLAUSE" if self._pivot else "UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY"
            raise UnsupportedOperationException(
                f"[{condition}] PIVOT may only follow a plain GROUP BY, once.", condition
            )
        column = self._frame[pivot_col] if isinstance(pivot_col, str) else pivot_col
        if values is None:
            values = self._distinct_values(column)
        return GroupedData(
            self._frame, self._keys, pivot={"column": named(column), "values": [*map(valued, values)]}
        )

    def _distinct_values(self, column: Column) -> list[Column]:
        from _firedrill.literals import typed_literal

        most = int(self._frame.sparkSession.conf.get("spark.sql.pivotMaxValues", None) or 10_000)
        distinct = self._frame.select(column).distinct().limit(most + 1).sort(1)
        rows = distinct.collect()
        if len(rows) > most:
            message = (
                f"The pivot column {column} has more than {most} distinct values, this could indicate "
                "an error."
            )
            raise AnalysisException(message, "_LEGACY_ERROR_TEMP_1324")
        data_type = distinct.schema[0].dataType
        return [Column(typed_literal(row[0], data_type)) for row in rows]

    def applyInPandas(self, func: Callable[..., Any], schema: StructType | str) -> DataFrame:
        from _firedrill import python_functions

        function = python_functions.define_table_function("grouped_map", func, schema, keys=len(self._keys))
        return self._frame._step("map_in_python", function=function, keys=self._keys)

    def apply(self, udf: Any) -> DataFrame:
        return self.applyInPandas(udf.func, udf.returnType)
