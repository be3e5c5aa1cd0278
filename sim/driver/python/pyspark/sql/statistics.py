from __future__ import annotations

from _firedrill.arguments import backquoted, leaves_out, require, value_error

from pyspark.errors.exceptions.captured import IllegalArgumentException
from pyspark.sql import types as T
from pyspark.sql.column import Column, apply, named
from pyspark.sql.dataframe import DataFrame, seed_or_new
from pyspark.sql.functions import lit, when

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_ALL_STATISTICS = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"]


def _statistic(name: str, column: Column, number: Column) -> Column:
    if name.endswith("%"):
        fraction = float(name[:-1]) / 100
        if not 0 <= fraction <= 1:
            raise IllegalArgumentException("requirement failed: Percentiles must be in the range [0, 1]")
        return apply("percentile_approx", number, fraction, 10_000)
    if name in ("count", "min", "max", "approx_count_distinct"):
        return apply(name, column)
    if name == "count_distinct":
        return apply("count", column, distinct=True)
    if name not in ("mean", "stddev"):
        raise IllegalArgumentException(
            f"[UNRECOGNIZED_STATISTIC] The statistic '{name}' is not recognized.", "UNRECOGNIZED_STATISTIC"
        )
    return apply("avg" if name == "mean" else name, number)


@leaves_out("freqItems")
class DataFrameStatFunctions:
    __module__ = "pyspark.sql.dataframe"

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def _summary(self, statistics: list[str]) -> DataFrame:
        statistics = statistics or _ALL_STATISTICS
        frame = self.df.toDF(*(f"c{place}" for place in range(len(self.df.columns))))
        names, cells = [], []
        for name, field in zip(frame.columns, self.df.schema, strict=True):
            if isinstance(field.dataType, (T.NumericType, T.StringType)):
                column = frame[name]
                number = column.try_cast("double") if isinstance(field.dataType, T.StringType) else column
                names.append(field.name)
                cells.append([_statistic(each.lower(), column, number).cast("string") for each in statistics])
        if not cells:
            return frame.sparkSession.createDataFrame([(each,) for each in statistics], "summary string")
        # One wide row of aggregates, then a row for each statistic.
        wide = frame.agg(
            *(cell.alias(f"c{c}_{s}") for c, row in enumerate(cells) for s, cell in enumerate(row))
        )
        rows = []
        for s, statistic in enumerate(statistics):
            values = [wide[f"c{c}_{s}"].alias(f"c{c}") for c in range(len(cells))]
            rows.append(apply("struct", when(lit(True), statistic).alias("summary"), *values))
        return wide.select(apply("inline", apply("array", *rows))).toDF("summary", *names)

    def _number(self, name: str, argument: str) -> Column:
        require(name, str, "NOT_STR", argument)
        data_type = self.df.select(name).schema[0].dataType
        if not isinstance(data_type, T.NumericType):
            raise IllegalArgumentException(
                f"requirement failed: Column {name} must be numeric, not {data_type._ddl()}."
            )
        return Column(named(name)).cast("double")

    def approxQuantile(self, col: Any, probabilities: Sequence[float], relativeError: float) -> list[Any]:
        require(col, (str, list, tuple), "NOT_LIST_OR_STR_OR_TUPLE", "col")
        require(probabilities, (list, tuple), "NOT_LIST_OR_TUPLE", "probabilities")
        require(relativeError, (float, int), "NOT_FLOAT_OR_INT", "relativeError")
        if not all(isinstance(each, (float, int)) and 0 <= each <= 1 for each in probabilities):
            raise value_error(
                "NOT_LIST_OF_FLOAT_OR_INT", "Argument `probabilities` should hold numbers in [0, 1]."
            )
        if relativeError < 0:
            raise value_error(
                "NEGATIVE_VALUE", f"Value for `relativeError` must be >= 0, got '{relativeError}'."
            )
        accuracy = max(1, round(1 / max(relativeError, 1 / (2**31 - 1))))
        wanted = [float(each) for each in probabilities]
        numbers = [self._number(name, "col") for name in ([col] if isinstance(col, str) else col)]
        row = self.df.agg(
            *(apply("percentile_approx", apply("nanvl", x, None), wanted, accuracy) for x in numbers)
        ).first()
        found = [quantiles or [] for quantiles in row]
        return found[0] if isinstance(col, str) else found

    def _pair(self, col1: str, col2: str) -> list[Column]:
        """Here, unlike in the SQL functions, NULL counts as 0."""
        return [
            apply("coalesce", self._number(name, argument), 0.0)
            for name, argument in ((col1, "col1"), (col2, "col2"))
        ]

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if (method or "pearson") != "pearson":
            raise value_error(
                "VALUE_NOT_PEARSON", f"Value for `method` only supports the 'pearson', got '{method}'."
            )
        value = self.df.agg(apply("corr", *self._pair(col1, col2))).first()[0]
        return float("nan" if value is None else value)

    def cov(self, col1: str, col2: str) -> float:
        return float(self.df.agg(apply("covar_samp", *self._pair(col1, col2))).first()[0] or 0.0)

    def crosstab(self, col1: str, col2: str) -> DataFrame:
        require(col1, str, "NOT_STR", "col1")
        require(col2, str, "NOT_STR", "col2")
        down, across = (apply("coalesce", self.df[name].cast("string"), "null") for name in (col1, col2))
        pairs = self.df.select(
            down.alias(f"{col1}_{col2}"), apply("replace", across, "`", "").alias("across")
        )
        return pairs.groupBy(backquoted(pairs.columns[0])).pivot("across").count().na.fill(0)

    def sampleBy(self, col: Column | str, fractions: dict[Any, float], seed: int | None = None) -> DataFrame:
        require(fractions, dict, "NOT_DICT", "fractions")
        if not all(0 <= fraction <= 1 for fraction in fractions.values()):
            raise IllegalArgumentException(
                f"requirement failed: Fractions must be in [0, 1], but got {fractions}."
            )
        stratum = Column(named(col))
        branches = [
            part for key, fraction in fractions.items() for part in (stratum.eqNullSafe(key), float(fraction))
        ]
        return self.df.filter(
            apply("rand", seed_or_new(seed)) < (apply("when", *branches, 0.0) if branches else 0.0)
        )
