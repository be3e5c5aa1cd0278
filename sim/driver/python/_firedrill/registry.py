"""Python functions made from the engine's registry. engine/functions/registry.hpp explains the parameters."""

from __future__ import annotations

from pyspark.sql.column import Column, named, valued
from pyspark.sql.types import DataType

from _firedrill import engine
from _firedrill.arguments import LeftOut, setting_text, spread, value_error
from _firedrill.engine import Expr
from _firedrill.literals import literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_entries: dict[str, str] = {}
_lambda_depth = 0


def _entry(name: str) -> str | None:
    if not _entries:
        _entries.update(line.split("\t", 1) for line in engine.ask("functions").splitlines())
    return _entries.get(name)


class _Parameter:
    def __init__(self, text: str) -> None:
        text, has_default, self.default = text.strip().partition("=")
        self.default, _, place = self.default.partition("@")
        if "@" in text:
            text, _, rest = text.partition("@")
            place, colon, form = rest.partition(":")
            text += colon + form
        self.place = int(place) if place else None
        self.is_optional = bool(has_default)
        self.is_variadic = text.startswith("*")
        self.name, _, self.form = text.lstrip("*").partition(":")

    def default_value(self) -> object:
        if self.default == "None":
            return None
        import ast

        return ast.literal_eval(self.default)

    def convert(self, value: Any, is_alone: bool) -> Expr:
        if isinstance(value, Column):
            return value._expr
        if self.form == "fn":
            return lambda_of(value)._expr
        if self.form == "options":
            return Expr(
                "function",
                *(literal(setting_text(part)) for pair in value.items() for part in pair),
                name="map",
            )
        if isinstance(value, DataType):
            return literal(value._ddl())
        if not self.form and (isinstance(value, str) or is_alone or self.is_variadic):
            return named(value, self.name)
        return valued(list(value) if isinstance(value, tuple) else value)


def _split_parameters(text: str) -> list[_Parameter]:
    pieces: list[str] = []
    for piece in text.split(",") if text else ():
        is_within_quotes = pieces and (pieces[-1].count("'") % 2 or pieces[-1].count('"') % 2)
        pieces.append(f"{pieces.pop()},{piece}" if is_within_quotes else piece)
    return [_Parameter(piece) for piece in pieces]


def _bind(name: str, parameters: list[_Parameter], args: Sequence[Any], kwargs: dict[str, Any]) -> list[Expr]:
    if unknown := kwargs.keys() - {parameter.name for parameter in parameters}:
        raise TypeError(f"{name}() got an unexpected keyword argument '{min(unknown)}'")
    rest, arguments, moved = list(args), [], []
    for parameter in parameters:
        if parameter.is_variadic:
            values, rest = spread(rest), []
        elif rest:
            if parameter.name in kwargs:
                raise TypeError(f"{name}() got multiple values for argument '{parameter.name}'")
            values = [rest.pop(0)]
        elif parameter.name in kwargs or parameter.is_optional:
            values = [kwargs.get(parameter.name)]
        else:
            raise TypeError(f"{name}() missing 1 required positional argument: '{parameter.name}'")
        if parameter.is_optional and values[0] is None:
            values = [] if (default := parameter.default_value()) is None else [literal(default)]
        converted = [v if isinstance(v, Expr) else parameter.convert(v, len(parameters) == 1) for v in values]
        if parameter.place is None:
            arguments += converted
        else:
            moved += [(parameter.place, argument) for argument in converted]
    if rest:
        raise TypeError(f"{name}() takes {len(parameters)} positional arguments but {len(args)} were given")
    for place, argument in sorted(moved, key=lambda pair: pair[0]):
        arguments.insert(place, argument)
    return arguments


def python_function(name: str) -> Callable[..., Column]:
    if (entry := _entry(name)) is None:
        return LeftOut(f"the function {name}")
    sql_name, parameter_text, summary = entry.split("\t")
    parameters: list[_Parameter] = []

    def function(*args: Any, **kwargs: Any) -> Column:
        if not parameters:  # Not before the first call, since `import *` makes hundreds of these.
            parameters.extend(_split_parameters(parameter_text))
        return Column(Expr("function", *_bind(name, parameters, args, kwargs), name=sql_name))

    function.__code__ = function.__code__.replace(co_name=name)
    function.__name__ = function.__qualname__ = name
    function.__module__ = "pyspark.sql.functions"
    function.__doc__ = summary
    return function


def lambda_of(function: Callable[..., Any]) -> Column:
    """Calls a Python function on its parameters as columns, to see what it computes."""
    global _lambda_depth
    if type(function) is type(lambda_of) and not hasattr(function, "__wrapped__"):
        count = function.__code__.co_argcount or int(function.__module__ == "pyspark.sql.functions")
    else:
        import inspect

        count = len(inspect.signature(function).parameters)
    if not 1 <= count <= 3:
        message = (
            f"Function `{function.__name__}` should take between 1 and 3 arguments, but it takes {count}."
        )
        raise value_error("WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION", message)
    parameters = [f"{letter}_{_lambda_depth + 1}" for letter in "xyz"[:count]]
    _lambda_depth += 1
    try:
        body = function(*(Column(named(parameter)) for parameter in parameters))
    finally:
        _lambda_depth -= 1
    if not isinstance(body, Column):
        message = f"Function `{function.__name__}` should return Column, got {type(body).__name__}."
        raise value_error("HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN", message)
    return Column(Expr("lambda", body._expr, parameters=parameters))
