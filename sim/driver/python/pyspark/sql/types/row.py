from __future__ import annotations

from itertools import repeat

from _firedrill.arguments import type_error, value_error

from pyspark.errors import PySparkAttributeError, PySparkRuntimeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Row(tuple["Any", ...]):
    """Named values. Without keywords it is a list of names, which can be called to make such rows."""

    __module__ = "pyspark.sql.types"
    __fields__: list[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Row:
        if args and kwargs:
            raise value_error("CANNOT_SET_TOGETHER", "args and kwargs should not be set together.")
        row = tuple.__new__(cls, args or kwargs.values())
        if kwargs:
            row.__fields__ = list(kwargs)
        return row

    def __call__(self, *args: Any) -> Row:
        if len(args) > len(self):
            raise value_error(
                "TOO_MANY_VALUES", f"Expected {len(self)} values for `fields`, got {len(args)}."
            )
        return create_row(list(self), args)

    def _names(self) -> list[str] | None:
        return vars(self).get("__fields__")

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if self._names() is None:
            raise type_error("CANNOT_CONVERT_TYPE", "Cannot convert Row into dict.")
        return dict(zip(self.__fields__, map(_as_plain, self) if recursive else self, strict=False))

    def __contains__(self, item: object) -> bool:
        return item in (self._names() or tuple(self))

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, (int, slice)):
            return tuple.__getitem__(self, item)
        if item not in (self._names() or ()):
            from pyspark.errors import PySparkValueError

            raise PySparkValueError(str(item))
        return tuple.__getitem__(self, self.__fields__.index(item))

    def __getattr__(self, item: str) -> Any:
        names = self.__dict__.get("__fields__")
        if not names or item not in names or item.startswith("__"):
            raise no_attribute(item)
        return tuple.__getitem__(self, names.index(item))

    def __setattr__(self, key: str, value: object) -> None:
        if key != "__fields__":
            raise PySparkRuntimeError("[READ_ONLY] Row is read-only.", "READ_ONLY", {"object": "Row"})
        _set_attributes(self, {key: value})  # Rows may share theirs.

    def __reduce__(self) -> tuple[Any, ...]:
        return (Row, tuple(self)) if self._names() is None else (create_row, (self.__fields__, tuple(self)))

    def __repr__(self) -> str:
        if self._names() is None:
            return f"<Row({', '.join(map(repr, self))})>"
        pairs = (f"{name}={value!r}" for name, value in zip(self.__fields__, self, strict=False))
        return f"Row({', '.join(pairs)})"


_set_attributes = vars(Row)["__dict__"].__set__


def create_row(names: list[str], values: Iterable[Any]) -> Row:
    row = tuple.__new__(Row, values)
    row.__dict__["__fields__"] = names
    return row


def create_rows(names: list[str], tuples: Iterable[Iterable[Any]]) -> list[Row]:
    """They share one dict, which would otherwise be larger than a row."""
    rows: list[Row] = list(map(tuple.__new__, repeat(Row), tuples))
    attributes = {"__fields__": names}
    for row in rows:
        _set_attributes(row, attributes)
    return rows


def no_attribute(name: str) -> PySparkAttributeError:
    message = f"[ATTRIBUTE_NOT_SUPPORTED] Attribute `{name}` is not supported."
    return PySparkAttributeError(message, "ATTRIBUTE_NOT_SUPPORTED", {"attr_name": name})


def _as_plain(value: object) -> object:
    if isinstance(value, Row):
        return value.asDict(True)
    if isinstance(value, list):
        return list(map(_as_plain, value))
    if isinstance(value, dict):
        return {key: _as_plain(item) for key, item in value.items()}
    return value
