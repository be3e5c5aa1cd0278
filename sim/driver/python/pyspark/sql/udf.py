from __future__ import annotations

import functools

from _firedrill import engine, python_functions
from _firedrill.arguments import leaves_out, type_error, value_error

from pyspark.sql.column import Column, named
from pyspark.sql.types import DataType, StringType
from pyspark.sql.types.parsing import as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class PandasUDFType:
    SCALAR = 200
    GROUPED_MAP = 201
    GROUPED_AGG = 202
    SCALAR_ITER = 204


_ROW_AT_A_TIME = 100
_THROUGH_ARROW = 101
_KINDS = {
    _THROUGH_ARROW: "row",
    _ROW_AT_A_TIME: "row",
    PandasUDFType.SCALAR: "pandas_scalar",
    PandasUDFType.SCALAR_ITER: "pandas_scalar",
    PandasUDFType.GROUPED_AGG: "grouped_aggregate",
}


class UserDefinedFunction:
    def __init__(
        self,
        func: Callable[..., Any],
        returnType: DataType | str = "string",
        name: str | None = None,
        evalType: int = _ROW_AT_A_TIME,
        deterministic: bool = True,
    ) -> None:
        if not callable(func):
            raise type_error(
                "NOT_CALLABLE", f"Argument `func` should be a callable, got {type(func).__name__}."
            )
        functools.update_wrapper(self, func, updated=())
        self.func = func
        self.returnType = as_type(returnType, "returnType")
        self.evalType = evalType
        self.deterministic = deterministic
        self._name = name or str(getattr(func, "__name__", type(func).__name__))
        self._handles: dict[tuple[str, ...], int] = {}

    def _handle(self, keywords: tuple[str, ...] = ()) -> int:
        """The function is pickled here, when it is first applied, with its globals as they are now."""
        if self.evalType not in _KINDS:
            raise value_error(
                "INVALID_UDF_EVAL_TYPE", "A grouped map function can only be passed to apply()."
            )
        if keywords not in self._handles:
            self._handles[keywords] = python_functions.define(
                _KINDS[self.evalType],
                self.func,
                self.returnType,
                name=self._name,
                deterministic=self.deterministic,
                keywords=keywords,
                is_strict=self.evalType == _THROUGH_ARROW,
                iterates=self.evalType == PandasUDFType.SCALAR_ITER,
            )
        return self._handles[keywords]

    def __call__(self, *args: Column | str, **kwargs: Column | str) -> Column:
        arguments = [named(argument) for argument in (*args, *kwargs.values())]
        return Column(engine.Expr("python", *arguments, function=self._handle(tuple(kwargs))))

    def asNondeterministic(self) -> UserDefinedFunction:
        self.deterministic = False
        self._handles.clear()
        return self


def udf(f: Any = None, returnType: DataType | str | None = None, *, useArrow: bool | None = None) -> Any:
    if f is None or isinstance(f, (str, DataType)):
        return functools.partial(udf, returnType=returnType if f is None else f, useArrow=useArrow)
    evaluation = _THROUGH_ARROW if useArrow else _ROW_AT_A_TIME
    return UserDefinedFunction(f, StringType() if returnType is None else returnType, evalType=evaluation)


def _type_from_hints(function: Callable[..., Any]) -> int:
    result = getattr(function, "__annotations__", {}).get("return")
    if result is None:
        return PandasUDFType.SCALAR
    if "Iterator" in str(result):
        return PandasUDFType.SCALAR_ITER
    is_vector = "Series" in str(result) or "DataFrame" in str(result)
    return PandasUDFType.SCALAR if is_vector else PandasUDFType.GROUPED_AGG


def pandas_udf(f: Any = None, returnType: Any = None, functionType: int | None = None) -> Any:
    if f is None or isinstance(f, (str, DataType)):
        if isinstance(returnType, int):  # As a decorator, each argument comes one place earlier.
            returnType, functionType = None, returnType
        return functools.partial(
            pandas_udf, returnType=returnType if f is None else f, functionType=functionType
        )
    if returnType is None:
        raise type_error("CANNOT_BE_NONE", "Argument `returnType` cannot be None.")
    return UserDefinedFunction(f, returnType, evalType=functionType or _type_from_hints(f))


@leaves_out("registerJavaFunction registerJavaUDAF")
class UDFRegistration:
    def register(self, name: str, f: Any, returnType: DataType | str | None = None) -> UserDefinedFunction:
        if not isinstance(f, UserDefinedFunction):
            function = UserDefinedFunction(f, StringType() if returnType is None else returnType, name)
        elif returnType is None:
            function = UserDefinedFunction(f.func, f.returnType, name, f.evalType, f.deterministic)
        else:
            message = (
                f"returnType can not be specified when `f` is a user-defined function, but got {returnType}."
            )
            raise type_error("CANNOT_SPECIFY_RETURN_TYPE_FOR_UDF", message)
        engine.call("register_function", name=name, function=function._handle())
        return function
