from __future__ import annotations

from _firedrill.arguments import require, type_error, value_error

from pyspark.sql import types as T
from pyspark.sql.column import Column, apply, valued

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pyspark.sql.dataframe import DataFrame

NO_VALUE: Any = object()
_FLOATING = (T.FloatType, T.DoubleType)


def _family(value: object) -> type:
    """The columns that a value applies to."""
    return (
        T.BooleanType
        if isinstance(value, bool)
        else T.StringType
        if isinstance(value, str)
        else T.NumericType
    )


def _listed(subset: Any) -> list[str] | None:
    require(subset, (list, tuple, str, type(None)), "NOT_LIST_OR_STR_OR_TUPLE", "subset")
    return None if subset is None else [subset] if isinstance(subset, str) else list(subset)


class DataFrameNaFunctions:
    __module__ = "pyspark.sql.dataframe"

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def _names(self, subset: list[str] | None) -> list[str]:
        """As the frame spells them."""
        return self.df.columns if subset is None else [self.df.select(name).columns[0] for name in subset]

    def _rewritten(self, rewrite: Callable[[Column, T.StructField], Column | None]) -> DataFrame:
        frame, own = self.df, self.df.columns
        if len({name.lower() for name in own}) < len(own):  # Each must be reached by a name of its own.
            frame = frame.toDF(*(f"_{place}" for place in range(len(own))))
        columns = []
        for name, field in zip(frame.columns, self.df.schema, strict=True):
            column = frame._column(name)
            changed = rewrite(column, field)
            keeps = changed is None and frame is self.df
            columns.append(column if keeps else (column if changed is None else changed).alias(field.name))
        return frame.select(columns)

    def drop(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> DataFrame:
        if how is not None and how not in ("any", "all"):
            raise value_error("VALUE_NOT_ANY_OR_ALL", f"Value for `how` must be 'any' or 'all', got '{how}'.")
        frame, names = self.df, _listed(subset)
        if names is None and len({name.lower() for name in frame.columns}) < len(frame.columns):
            unique = frame.toDF(*(f"_{place}" for place in range(len(frame.columns))))
            return unique.na.drop(how, thresh).toDF(*frame.columns)
        columns = (
            [frame._column(name) for name in frame.columns]
            if names is None
            else [frame[name] for name in names]
        )
        present = [
            column.isNotNull() & ~column.isNaN()
            if isinstance(field.dataType, _FLOATING)
            else column.isNotNull()
            for column, field in zip(columns, frame.select(columns).schema, strict=False)
        ]
        # One condition over a count, as Spark's is, so that no part of it is pushed into a scan.
        counts = [flag.cast("int") for flag in present] or [apply("+", 0, 0)]
        while len(counts) > 1:
            counts = [
                counts[at] + counts[at + 1] if at + 1 < len(counts) else counts[at]
                for at in range(0, len(counts), 2)
            ]
        needed = thresh if thresh is not None else len(columns) if how == "any" else 1
        return frame.filter(counts[0] >= needed)

    def fill(self, value: Any, subset: Any = None) -> DataFrame:
        require(value, (float, int, str, bool, dict), "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR", "value")
        if isinstance(value, dict):
            for each in value.values():
                require(each, (float, int, str, bool), "NOT_BOOL_OR_FLOAT_OR_INT_OR_STR", "value")
            values = dict(zip(self._names(list(value)), value.values(), strict=True))
        else:
            values = dict.fromkeys(
                self._names(_listed(subset)), float(value) if type(value) is int else value
            )
        family = T.DataType if isinstance(value, dict) else _family(value)

        def filled(column: Column, field: T.StructField) -> Column | None:
            if field.name not in values or not isinstance(field.dataType, family):
                return None
            if isinstance(field.dataType, _FLOATING):
                column = apply("nanvl", column, None).cast(field.dataType)
            return apply("coalesce", column, Column(valued(values[field.name])).cast(field.dataType))

        return self._rewritten(filled)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> DataFrame:
        changes = _replacements(to_replace, value)
        names = self._names(_listed(subset))

        def replaced(column: Column, field: T.StructField) -> Column | None:
            if (
                not changes
                or field.name not in names
                or not isinstance(field.dataType, _family(next(iter(changes))))
            ):
                return None
            as_key = float if isinstance(field.dataType, T.NumericType) else lambda old: old
            branches = [
                (column == as_key(old), Column(valued(new)).cast(field.dataType))
                for old, new in changes.items()
            ]
            return apply("when", *(part for branch in branches for part in branch), column)

        return self._rewritten(replaced)


def _replacements(old: Any, new: Any) -> dict[Any, Any]:
    plain = (bool, float, int, str, list, tuple)
    require(old, (*plain, dict), "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_LIST_OR_STR_OR_TUPLE", "to_replace")
    if isinstance(old, dict):
        changes = old
    else:
        if new is NO_VALUE:
            raise type_error(
                "ARGUMENT_REQUIRED", "Argument `value` is required when `to_replace` is not a dict."
            )
        require(
            new, (*plain, type(None)), "NOT_BOOL_OR_FLOAT_OR_INT_OR_LIST_OR_NONE_OR_STR_OR_TUPLE", "value"
        )
        olds = old if isinstance(old, (list, tuple)) else [old]
        news = new if isinstance(new, (list, tuple)) else [new] * len(olds)
        if len(olds) != len(news):
            message = f"to_replace and value should be of the same length, got {len(olds)} and {len(news)}."
            raise value_error("LENGTH_SHOULD_BE_THE_SAME", message)
        changes = dict(zip(olds, news, strict=True))
    if (
        None in changes
        or len({_family(each) for each in (*changes, *changes.values()) if each is not None}) > 1
    ):
        raise value_error("MIXED_TYPE_REPLACEMENT", "Mixed type replacements are not supported.")
    return changes
