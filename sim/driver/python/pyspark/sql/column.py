from __future__ import annotations

from _firedrill import channel
from _firedrill.arguments import leaves_out, require, spread, type_error, value_error, wrong_type
from _firedrill.engine import Expr
from _firedrill.literals import literal

from pyspark.errors import IllegalArgumentException, PySparkAttributeError
from pyspark.sql.types.parsing import as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

    from pyspark.sql.types import DataType
    from pyspark.sql.window import WindowSpec

    Operator = Callable[["Column", Any], "Column"]


def named(given: object, argument: str = "col") -> Expr:
    """A Column, or the name of one."""
    if isinstance(given, Column):
        return given._expr
    if not isinstance(given, str):
        raise wrong_type("NOT_COLUMN_OR_STR", argument, given)
    return Expr("name", name=given)


def all_named(given: Iterable[object]) -> list[Expr]:
    return [named(each) for each in spread(list(given))]


def valued(given: object) -> Expr:
    """A Column, or a Python value."""
    if isinstance(given, list):
        return Expr("function", *map(valued, given), name="array")
    return given._expr if isinstance(given, Column) else literal(given)


def sort_key(expr: Expr) -> Expr:
    return expr if expr.kind == "sort" else Expr("sort", expr, ascending=True, nulls_first=True)


def apply(name: str, *arguments: object, **fields: object) -> Column:
    """Calls a built-in function. A str is text."""
    return Column(Expr("function", *map(valued, arguments), name=name, **fields))


def _method(python_name: str, body: Callable[..., Column]) -> Any:
    """Gives a method made by a factory its own name, by which errors say what "was called from" a line."""
    body.__code__ = body.__code__.replace(co_name=python_name)
    body.__name__ = python_name
    return body


def _binary(python_name: str, function: str) -> Operator:
    method: Operator = _method(python_name, lambda self, other: apply(function, self, other))
    return method


def _reflected(python_name: str, function: str) -> Operator:
    method: Operator = _method(python_name, lambda self, other: apply(function, other, self))
    return method


@leaves_out("_jc")
class Column:
    __module__ = "pyspark.sql.classic.column"  # As programs print it.

    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    __add__ = _binary("__add__", "+")
    __sub__ = _binary("__sub__", "-")
    __mul__ = _binary("__mul__", "*")
    __truediv__ = _binary("__truediv__", "/")
    __mod__ = _binary("__mod__", "%")
    __pow__ = _binary("__pow__", "power")
    __and__ = _binary("__and__", "and")
    __or__ = _binary("__or__", "or")
    __radd__ = _binary("__radd__", "+")
    __rmul__ = _binary("__rmul__", "*")
    __rand__ = _binary("__rand__", "and")
    __ror__ = _binary("__ror__", "or")
    __rsub__ = _reflected("__rsub__", "-")
    __rtruediv__ = _reflected("__rtruediv__", "/")
    __rmod__ = _reflected("__rmod__", "%")
    __rpow__ = _reflected("__rpow__", "power")
    __lt__ = _binary("__lt__", "<")
    __le__ = _binary("__le__", "<=")
    __gt__ = _binary("__gt__", ">")
    __ge__ = _binary("__ge__", ">=")
    eqNullSafe = _binary("eqNullSafe", "<=>")
    bitwiseAND = _binary("bitwiseAND", "&")
    bitwiseOR = _binary("bitwiseOR", "|")
    bitwiseXOR = _binary("bitwiseXOR", "^")
    contains = _binary("contains", "contains")
    startswith = _binary("startswith", "startswith")
    endswith = _binary("endswith", "endswith")
    like = _binary("like", "like")
    ilike = _binary("ilike", "ilike")
    rlike = _binary("rlike", "rlike")

    def __eq__(self, other: object) -> Column:  # type: ignore[override]
        return apply("=", self, other)

    def __ne__(self, other: object) -> Column:  # type: ignore[override]
        return ~(self == other)

    def __invert__(self) -> Column:
        return apply("not", self)

    def __neg__(self) -> Column:
        return apply("negative", self)

    def __bool__(self) -> NoReturn:
        raise value_error(
            "CANNOT_CONVERT_COLUMN_INTO_BOOL",
            "Cannot convert column into bool: please use '&' for 'and', '|' for 'or', '~' for 'not' when "
            "building DataFrame boolean expressions.",
        )

    def __contains__(self, item: object) -> NoReturn:
        raise value_error(
            "CANNOT_APPLY_IN_FOR_COLUMN",
            "Cannot apply 'in' operator against a column: use 'contains' for a string or "
            "'array_contains' for an array.",
        )

    def __iter__(self) -> NoReturn:
        raise type_error("NOT_ITERABLE", "Column is not iterable.", objectName="Column")

    def __repr__(self) -> str:
        from _firedrill.spelling import spelled

        return f"Column<'{spelled(self._expr)}'>"

    def __getitem__(self, k: Any) -> Column:
        if not isinstance(k, slice):
            return Column(Expr("extract", self._expr, valued(k)))
        if k.step is not None:
            raise value_error("SLICE_WITH_STEP", "Slice with step is not supported.")
        return self.substr(k.start, k.stop)

    def __getattr__(self, item: str) -> Column:
        if item.startswith("__"):
            message = (
                "[CANNOT_ACCESS_TO_DUNDER] Dunder(double underscore) attribute is for internal use only."
            )
            raise PySparkAttributeError(message, "CANNOT_ACCESS_TO_DUNDER")
        return self[item]

    def getItem(self, key: object) -> Column:
        return self[key]

    def getField(self, name: object) -> Column:
        return self[name]

    def withField(self, fieldName: str, col: Column) -> Column:
        require(fieldName, str, "NOT_STR", "fieldName")
        require(col, Column, "NOT_COLUMN", "col")
        return Column(Expr("update_field", self._expr, col._expr, field=fieldName))

    def dropFields(self, *fieldNames: str) -> Column:
        expr = self._expr
        for name in fieldNames:
            expr = Expr("update_field", expr, field=name)
        return Column(expr)

    def isNull(self) -> Column:
        return apply("isnull", self)

    def isNotNull(self) -> Column:
        return apply("isnotnull", self)

    def isNaN(self) -> Column:
        return apply("isnan", self)

    def isin(self, *cols: Any) -> Column:
        from pyspark.sql.dataframe import DataFrame

        if len(cols) == 1 and isinstance(cols[0], DataFrame):
            is_tuple = self._expr.kind == "function" and self._expr.fields["name"] == "struct"
            wanted = self._expr.children if is_tuple else [self._expr]
            return Column(Expr("subquery", *wanted, form="in", query=cols[0]._plan))
        return apply("in", self, *(cols if cols and isinstance(cols[0], tuple) else spread(cols)))

    def between(self, lowerBound: object, upperBound: object) -> Column:
        return (self >= lowerBound) & (self <= upperBound)

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        if type(startPos) is not type(length):
            types = f"{type(startPos).__name__} and {type(length).__name__}"
            raise type_error(
                "NOT_SAME_TYPE", f"Argument `startPos` and `length` should be the same type, got {types}."
            )
        require(startPos, (int, Column), "NOT_COLUMN_OR_INT", "startPos")
        return apply("substr", self, startPos, length)

    def alias(self, *alias: str, metadata: dict[str, Any] | None = None) -> Column:
        if metadata is not None and len(alias) != 1:
            raise value_error(
                "ONLY_ALLOWED_FOR_SINGLE_COLUMN",
                "Argument `metadata` can only be provided for a single column.",
            )
        for name in alias:
            require(name, str, "NOT_STR", "alias")
        text = self._expr.fields.get("metadata", "") if metadata is None else channel.to_json(metadata)
        return Column(Expr("alias", self._expr, names=alias, metadata=text))

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        return Column(Expr("cast", self._expr, type=as_type(dataType, "dataType").jsonValue()))

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        return Column(Expr("cast", self._expr, type=as_type(dataType, "dataType").jsonValue(), is_try=True))

    def _sorted(self, ascending: bool, nulls_first: bool) -> Column:
        key = self._expr.children[0] if self._expr.kind == "sort" else self._expr
        return Column(Expr("sort", key, ascending=ascending, nulls_first=nulls_first))

    def asc(self) -> Column:
        return self._sorted(ascending=True, nulls_first=True)

    def asc_nulls_last(self) -> Column:
        return self._sorted(ascending=True, nulls_first=False)

    def desc(self) -> Column:
        return self._sorted(ascending=False, nulls_first=False)

    def desc_nulls_first(self) -> Column:
        return self._sorted(ascending=False, nulls_first=True)

    asc_nulls_first = asc
    desc_nulls_last = desc

    def _more_branches(self, method: str, *more: object) -> Column:
        expr = self._expr
        if expr.kind != "function" or expr.fields["name"] != "when":
            raise IllegalArgumentException(
                f"{method}() can only be applied on a Column previously generated by when()"
            )
        if len(expr.children) % 2:
            raise IllegalArgumentException(f"{method}() cannot be applied once otherwise() is applied")
        return apply("when", *map(Column, expr.children), *more)

    def when(self, condition: Column, value: object) -> Column:
        require(condition, Column, "NOT_COLUMN", "condition")
        return self._more_branches("when", condition, value)

    def otherwise(self, value: object) -> Column:
        return self._more_branches("otherwise", value)

    def over(self, window: WindowSpec) -> Column:
        from pyspark.sql.window import WindowSpec

        require(window, WindowSpec, "NOT_WINDOWSPEC", "window")
        return Column(Expr("over", self._expr, **window._fields))

    def transform(self, f: Callable[[Column], Column]) -> Column:
        return f(self)

    def outer(self) -> Column:
        """Marks a column of the query around a subquery. Steps that use it are analysed with that query."""
        marked = Expr(self._expr.kind, *self._expr.children, **self._expr.fields)
        marked.has_outer = True
        return Column(marked)
