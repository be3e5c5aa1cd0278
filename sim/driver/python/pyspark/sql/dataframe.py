from __future__ import annotations

import os

from _firedrill.arguments import (
    backquoted,
    cannot_be_empty,
    lazy_names,
    leaves_out,
    require,
    spread,
    value_error,
    wrong_type,
)
from _firedrill.engine import Expr
from _firedrill.literals import literal

from pyspark.errors import PySparkIndexError
from pyspark.errors.exceptions.captured import AnalysisException, IllegalArgumentException
from pyspark.sql.column import Column, all_named, apply, named, sort_key, valued
from pyspark.sql.frame_actions import FrameActions
from pyspark.sql.group import GroupedData
from pyspark.sql.missing_values import NO_VALUE, DataFrameNaFunctions
from pyspark.sql.types.row import no_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from pyspark.rdd import RDD
    from pyspark.sql.statistics import DataFrameStatFunctions
    from pyspark.sql.types import StructType

_JOIN_TYPES = {name: name for name in ("inner", "cross", "left", "right", "full", "semi", "anti")} | {
    "outer": "full",
    "fullouter": "full",
    "leftouter": "left",
    "rightouter": "right",
    "leftsemi": "semi",
    "leftanti": "anti",
}


def _join_type(how: str | None) -> str:
    found = _JOIN_TYPES.get((how or "inner").lower().replace("_", ""))
    if found is None:
        supported = ", ".join(map(repr, _JOIN_TYPES))
        message = (
            f"[UNSUPPORTED_JOIN_TYPE] Unsupported join type '{how}'. Supported join types include: "
            f"{supported}."
        )
        raise AnalysisException(message, "UNSUPPORTED_JOIN_TYPE")
    return found


@leaves_out(
    "_jdf asTable dropDuplicatesWithinWatermark executionInfo freqItems mapInArrow mergeInto metadataColumn "
    "observe pandas_api plot repartitionById toArrow transpose withWatermark writeTo"
)
class DataFrame(FrameActions):
    __module__ = "pyspark.sql.classic.dataframe"  # As programs print it.

    def __getattr__(self, name: str) -> Column:
        if name.startswith("__") or name == "_plan" or name not in self.columns:
            raise no_attribute(name)
        return Column(self[name]._expr)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, str):
            column = Column(Expr("name", name=item, frame=self._analysed))
            if self.columns.count(item) != 1 or not item.isidentifier():
                self.select(column)  # A wrong name fails here.
            return column
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, (list, tuple)):
            return self.select(*item)
        require(item, int, "NOT_COLUMN_OR_FLOAT_OR_INT_OR_LIST_OR_STR", "item")
        return self._column(self.columns[item])

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *filter(str.isidentifier, self.columns)})

    def _column(self, whole_name: str) -> Column:
        return Column(Expr("name", name=backquoted(whole_name), frame=self._analysed))

    def _keys(self, cols: Sequence[Any]) -> list[Expr]:
        """Columns, names, or places counted from 1."""
        keys = []
        for key in spread(cols):
            if type(key) is int and key < 1:
                raise PySparkIndexError(
                    f"[INDEX_NOT_POSITIVE] Index must be positive, got '{key}'.", "INDEX_NOT_POSITIVE"
                )
            keys.append(named(self[key - 1] if type(key) is int else key))
        return keys

    def colRegex(self, colName: str) -> Column:
        require(colName, str, "NOT_STR", "colName")
        if len(colName) > 2 and colName[0] == colName[-1] == "`":
            return Column(Expr("regex", pattern=colName[1:-1], frame=self._analysed))
        return Column(self[colName]._expr)

    def select(self, *cols: Any) -> DataFrame:
        return self._step("project", items=all_named(cols))

    def selectExpr(self, *expr: str | list[str]) -> DataFrame:
        return self._step("project", items=[Expr("sql", text=text) for text in spread(expr)])

    def filter(self, condition: Column | str) -> DataFrame:
        require(condition, (Column, str), "NOT_COLUMN_OR_STR", "condition")
        return self._step(
            "filter", condition=Expr("sql", text=condition) if isinstance(condition, str) else condition._expr
        )

    where = filter

    def withColumn(self, colName: str, col: Column) -> DataFrame:
        return self.withColumns({colName: col})

    def withColumns(self, colsMap: dict[str, Column]) -> DataFrame:
        require(colsMap, dict, "NOT_DICT", "colsMap")
        for column in colsMap.values():
            require(column, Column, "NOT_COLUMN", "col")
        return self._step(
            "with_columns", aliases=[column.alias(name)._expr for name, column in colsMap.items()]
        )

    def withMetadata(self, columnName: str, metadata: dict[str, Any]) -> DataFrame:
        require(metadata, dict, "NOT_DICT", "metadata")
        return self._step(
            "with_columns", aliases=[self[columnName].alias(columnName, metadata=metadata)._expr]
        )

    def withColumnRenamed(self, existing: str, new: str) -> DataFrame:
        return self.withColumnsRenamed({existing: new})

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> DataFrame:
        require(colsMap, dict, "NOT_DICT", "colsMap")
        return self._step("rename_columns", renames=list(colsMap.items()))

    def drop(self, *cols: Column | str) -> DataFrame:
        names = [col for col in cols if isinstance(col, str)]
        return self._step(
            "drop", names=names, columns=[named(col) for col in cols if not isinstance(col, str)]
        )

    def alias(self, alias: str) -> DataFrame:
        require(alias, str, "NOT_STR", "alias")
        return self._step("rename", table=alias)

    def toDF(self, *cols: str) -> DataFrame:
        for name in cols:
            require(name, str, "NOT_LIST_OF_STR", "cols")
        if len(cols) != len(self.columns):
            counts = f"{len(self.columns)} does not match the number of source expressions: {len(cols)}"
            message = f"The number of columns or variables assigned or aliased: {counts}."
            raise AnalysisException(f"[ASSIGNMENT_ARITY_MISMATCH] {message}", "ASSIGNMENT_ARITY_MISMATCH")
        return self._step("rename", columns=cols)

    def to(self, schema: StructType) -> DataFrame:
        from _firedrill import reconcile

        return self.select(reconcile.columns_for(self, schema))

    def transform(self, func: Callable[..., DataFrame], *args: Any, **kwargs: Any) -> DataFrame:
        result = func(self, *args, **kwargs)
        assert isinstance(result, DataFrame), (
            f"Func returned an instance of type [{type(result)}], not a DataFrame."
        )
        return result

    def distinct(self) -> DataFrame:
        return self._step("distinct")

    def dropDuplicates(self, subset: Sequence[str] | None = None) -> DataFrame:
        require(subset, (list, tuple, type(None)), "NOT_LIST_OR_TUPLE", "subset")
        for name in subset or ():
            require(name, str, "NOT_STR", "subset")
        return self._step("distinct", columns=subset)

    drop_duplicates = dropDuplicates

    def _sort_keys(self, cols: Sequence[Any], ascending: Any) -> list[Expr]:
        given = spread(cols)
        if not given:
            raise cannot_be_empty("cols")
        require(ascending, (bool, int, list), "NOT_BOOL_OR_LIST", "ascending")
        directions = ascending if isinstance(ascending, list) else [ascending] * len(given)
        keys = []
        for key, up in zip(given, directions, strict=False):
            is_negative = type(key) is int and key < 0
            column = Column(self._keys([-key if is_negative else key])[0])
            keys.append(sort_key((column if up and not is_negative else column.desc())._expr))
        return keys

    def sort(self, *cols: Any, ascending: bool | list[bool] = True, **kwargs: object) -> DataFrame:
        return self._step("sort", keys=self._sort_keys(cols, ascending))

    orderBy = sort

    def sortWithinPartitions(
        self, *cols: Any, ascending: bool | list[bool] = True, **kwargs: object
    ) -> DataFrame:
        return self._step("sort", keys=self._sort_keys(cols, ascending), within_partitions=True)

    def offset(self, num: int) -> DataFrame:
        return self._step("offset", count=literal(num))

    def _join(self, other: DataFrame, on: Any, how: str | None, lateral: bool) -> DataFrame:
        require(other, DataFrame, "NOT_DATAFRAME", "other")
        if isinstance(on, list) and not on:
            raise IndexError("list index out of range: `on` names no column")
        keys = [] if on is None else on if isinstance(on, list) else [on]
        if all(isinstance(key, str) for key in keys):
            return self._step("join", other, type=_join_type(how), using_columns=keys, lateral=lateral)
        assert all(isinstance(key, Column) for key in keys), "on should be Column or list of Column"
        condition = keys[0]
        for key in keys[1:]:
            condition &= key
        return self._step("join", other, type=_join_type(how), condition=condition._expr, lateral=lateral)

    def join(self, other: DataFrame, on: Any = None, how: str | None = None) -> DataFrame:
        return self._join(other, on, how, lateral=False)

    def lateralJoin(self, other: DataFrame, on: Column | None = None, how: str | None = None) -> DataFrame:
        return self._join(other, on, how, lateral=True)

    def crossJoin(self, other: DataFrame) -> DataFrame:
        return self.join(other, how="cross")

    def scalar(self) -> Column:
        return Column(Expr("subquery", form="scalar", query=self._plan))

    def exists(self) -> Column:
        return Column(Expr("subquery", form="exists", query=self._plan))

    def _combine(self, other: DataFrame, form: str, **fields: bool) -> DataFrame:
        require(other, DataFrame, "NOT_DATAFRAME", "other")
        return self._step("set_operation", other, form=form, **fields)

    def union(self, other: DataFrame) -> DataFrame:
        return self._combine(other, "union", all=True)

    unionAll = union

    def unionByName(self, other: DataFrame, allowMissingColumns: bool = False) -> DataFrame:
        return self._combine(
            other, "union", all=True, by_name=True, allow_missing_columns=allowMissingColumns
        )

    def intersect(self, other: DataFrame) -> DataFrame:
        return self._combine(other, "intersect")

    def intersectAll(self, other: DataFrame) -> DataFrame:
        return self._combine(other, "intersect", all=True)

    def subtract(self, other: DataFrame) -> DataFrame:
        return self._combine(other, "except")

    def exceptAll(self, other: DataFrame) -> DataFrame:
        return self._combine(other, "except", all=True)

    def groupBy(self, *cols: Any) -> GroupedData:
        return GroupedData(self, self._keys(cols))

    groupby = groupBy

    def rollup(self, *cols: Any) -> GroupedData:
        keys = self._keys(cols)
        return GroupedData(self, keys, [list(range(size)) for size in range(len(keys), -1, -1)])

    def cube(self, *cols: Any) -> GroupedData:
        keys = self._keys(cols)
        sets: list[list[int]] = [[]]
        for index in reversed(range(len(keys))):
            sets = [[index, *rest] for rest in sets] + sets
        return GroupedData(self, keys, sets)

    def groupingSets(self, groupingSets: Sequence[Sequence[Any]], *cols: Any) -> GroupedData:
        keys = self._keys(cols)
        places = {repr(Column(key)): index for index, key in enumerate(keys)}
        wanted = [[repr(Column(named(key))) for key in keys_of_set] for keys_of_set in groupingSets]
        if missing := [key for keys_of_set in wanted for key in keys_of_set if key not in places]:
            raise AnalysisException(f"{missing[0]} doesn't show up in the GROUP BY list")
        return GroupedData(self, keys, [[places[key] for key in keys_of_set] for keys_of_set in wanted])

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        return self.groupBy().agg(*exprs)

    def unpivot(self, ids: Any, values: Any, variableColumnName: str, valueColumnName: str) -> DataFrame:
        assert ids is not None, "ids must not be None"
        chosen = None if values is None else all_named([values])
        names = {"name_column": variableColumnName, "value_column": valueColumnName}
        return self._step("unpivot", ids=all_named([ids]), values=chosen, **names)

    melt = unpivot

    def _repartition(self, form: str, first: Any, cols: Sequence[Any]) -> DataFrame:
        require(first, (int, str, Column), "NOT_COLUMN_OR_STR", "numPartitions")
        partitions = first if isinstance(first, int) else None
        if partitions is not None and partitions < 1:
            raise IllegalArgumentException(
                f"requirement failed: Number of partitions ({partitions}) must be positive."
            )
        keys = all_named([first, *cols] if partitions is None else cols)
        if form == "range":
            if not keys:
                raise cannot_be_empty("partition-by expression")
            keys = [sort_key(key) for key in keys]
        return self._step("repartition", form=form, partitions=partitions, keys=keys)

    def repartition(self, numPartitions: int | Column | str, *cols: Any) -> DataFrame:
        return self._repartition("shuffle", numPartitions, cols)

    def repartitionByRange(self, numPartitions: int | Column | str, *cols: Any) -> DataFrame:
        return self._repartition("range", numPartitions, cols)

    def coalesce(self, numPartitions: int) -> DataFrame:
        require(numPartitions, int, "NOT_INT", "numPartitions")
        return self._repartition("coalesce", numPartitions, ())

    def hint(self, name: str, *parameters: Any) -> DataFrame:
        require(name, str, "NOT_STR", "name")
        given = [named(each) if isinstance(each, str) else valued(each) for each in spread(parameters)]
        return self._step("hint", name=name, parameters=given)

    def sample(self, withReplacement: Any = None, fraction: Any = None, seed: int | None = None) -> DataFrame:
        if isinstance(withReplacement, float):  # The first argument may be left out.
            withReplacement, fraction, seed = False, withReplacement, seed if fraction is None else fraction
        if not isinstance(fraction, float):
            raise wrong_type(
                "NOT_BOOL_OR_FLOAT_OR_INT",
                "withReplacement (optional), fraction (required) and seed (optional)",
                fraction,
            )
        if fraction < 0 or (fraction > 1 and not withReplacement):
            rule = "nonnegative with" if withReplacement else "on interval [0, 1] without"
            raise IllegalArgumentException(
                f"requirement failed: Sampling fraction ({fraction}) must be {rule} replacement"
            )
        return self._step(
            "sample",
            lower=0.0,
            upper=fraction,
            with_replacement=bool(withReplacement),
            seed=seed_or_new(seed),
        )

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list[DataFrame]:
        if min(weights) < 0 or sum(weights) <= 0:
            raise value_error(
                "VALUE_NOT_POSITIVE", f"Value for `weights` must be positive, got '{min(weights)}'."
            )
        # Each part draws for the same rows in the same order, so that the parts do not overlap.
        orderable = [self._column(name) for name, data_type in self.dtypes if "map<" not in data_type]
        ordered = self.sortWithinPartitions(orderable) if orderable else self
        chosen, lower, parts = seed_or_new(seed), 0.0, []
        for weight in weights:
            upper = lower + weight / sum(weights)
            parts.append(ordered._step("sample", lower=lower, upper=upper, seed=chosen))
            lower = upper
        return parts

    def toJSON(self, use_unicode: bool = True) -> RDD:
        return self.select(apply("to_json", apply("struct", Column(named("*"))))).rdd.map(lambda row: row[0])

    def mapInPandas(
        self, func: Callable[..., Any], schema: StructType | str, barrier: bool = False
    ) -> DataFrame:
        from _firedrill import python_functions

        most = int(self.sparkSession.conf.get("spark.sql.execution.arrow.maxRecordsPerBatch") or 0)
        function = python_functions.define_table_function("pandas_partition", func, schema, batch_rows=most)
        return self._step("map_in_python", function=function)

    @property
    def na(self) -> DataFrameNaFunctions:
        return DataFrameNaFunctions(self)

    def dropna(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> DataFrame:
        return self.na.drop(how, thresh, subset)

    def fillna(self, value: Any, subset: Any = None) -> DataFrame:
        return self.na.fill(value, subset)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> DataFrame:
        return self.na.replace(to_replace, value, subset)

    @property
    def stat(self) -> DataFrameStatFunctions:
        from pyspark.sql.statistics import DataFrameStatFunctions

        return DataFrameStatFunctions(self)

    def describe(self, *cols: str | list[str]) -> DataFrame:
        return (self.select(*cols) if spread(cols) else self).summary("count", "mean", "stddev", "min", "max")

    def summary(self, *statistics: str | list[str]) -> DataFrame:
        return self.stat._summary(spread(statistics))

    def approxQuantile(self, col: Any, probabilities: Sequence[float], relativeError: float) -> list[Any]:
        return self.stat.approxQuantile(col, probabilities, relativeError)

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        return self.stat.corr(col1, col2, method)

    def cov(self, col1: str, col2: str) -> float:
        return self.stat.cov(col1, col2)

    def crosstab(self, col1: str, col2: str) -> DataFrame:
        return self.stat.crosstab(col1, col2)

    def sampleBy(self, col: Column | str, fractions: dict[Any, float], seed: int | None = None) -> DataFrame:
        return self.stat.sampleBy(col, fractions, seed)


def seed_or_new(seed: int | None) -> int:
    return int.from_bytes(os.urandom(7)) if seed is None else int(seed)


__getattr__ = lazy_names(__name__, {"DataFrameStatFunctions": "pyspark.sql.statistics"})
