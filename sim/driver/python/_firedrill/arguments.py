"""Checks of arguments, and the errors that PySpark gives for them."""

from __future__ import annotations

import sys

from pyspark.errors.exceptions.base import PySparkTypeError, PySparkValueError, not_supported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn, TypeVar

    Class = TypeVar("Class", bound=type)

_SPELLINGS = {"COLUMN": "Column", "DATAFRAME": "DataFrame", "DATATYPE": "DataType", "STRUCT": "struct type"}


def type_error(condition: str, message: str, **parameters: str) -> PySparkTypeError:
    return PySparkTypeError(f"[{condition}] {message}", condition, parameters)


def value_error(condition: str, message: str, **parameters: str) -> PySparkValueError:
    return PySparkValueError(f"[{condition}] {message}", condition, parameters)


def wrong_type(condition: str, name: str, value: object) -> PySparkTypeError:
    """For conditions such as NOT_COLUMN_OR_STR, which spell out the types that would do."""
    *others, last = (_SPELLINGS.get(word, word.lower()) for word in condition[4:].split("_OR_"))
    wanted = f"{', '.join(others)} or {last}" if others else last
    got = type(value).__name__
    article = "an" if wanted[0] in "aeiou" else "a"
    message = f"Argument `{name}` should be {article} {wanted}, got {got}."
    return type_error(condition, message, arg_name=name, arg_type=got)


def require(value: object, types: type | tuple[type, ...], condition: str, name: str) -> None:
    if not isinstance(value, types):
        raise wrong_type(condition, name, value)


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance(), without importing the class's module."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def cannot_be_empty(item: str) -> PySparkValueError:
    return value_error("CANNOT_BE_EMPTY", f"At least one {item} must be specified.", item=item)


def spread(arguments: Sequence[Any]) -> list[Any]:
    """Variadic arguments, which may also come as one list."""
    if len(arguments) == 1 and isinstance(arguments[0], (list, tuple, set)):
        return list(arguments[0])
    return list(arguments)


def setting_text(value: object) -> str | None:
    """A setting or an option, as the JVM would be given it."""
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def backquoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class LeftOut:
    """Stands for a part of PySpark that is not here. Any use of it fails with its name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *arguments: object, **options: object) -> NoReturn:
        raise not_supported(self._name)

    def __getattr__(self, member: str) -> NoReturn:
        raise AttributeError(member) if member.startswith("_") else not_supported(self._name)


def leaves_out(members: str) -> Callable[[Class], Class]:
    def add(owner: Class) -> Class:
        for member in members.split():
            setattr(owner, member, LeftOut(f"{owner.__name__}.{member}"))
        return owner

    return add


def lazy_names(
    module: str, homes: dict[str, str], left_out: str = "", submodules: str = ""
) -> Callable[[str], Any]:
    """A module's __getattr__, which imports each name from its home when it is first used."""

    def find(name: str) -> Any:
        if name in homes:
            return getattr(__import__(homes[name], fromlist=[name]), name)
        if name in left_out.split():
            return LeftOut(f"{module}.{name}")
        if name in submodules.split():
            return __import__(f"{module}.{name}", fromlist=["__name__"])
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find
