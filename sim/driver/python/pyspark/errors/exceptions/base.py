"""PySpark's exception classes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QueryContext:
    """Where the failing expression was written."""

    def __init__(self, details: dict[str, Any]) -> None:
        self._details = details

    def contextType(self) -> object:
        from pyspark.errors.context_type import QueryContextType

        return QueryContextType.SQL if self._details["is_sql"] else QueryContextType.DataFrame

    def objectType(self) -> str:
        return ""

    def objectName(self) -> str:
        return ""

    def startIndex(self) -> int:
        return int(self._details["start"])

    def stopIndex(self) -> int:
        return self.startIndex() + len(self.fragment()) - 1

    def fragment(self) -> str:
        return str(self._details["fragment"])

    def callSite(self) -> str:
        return str(self._details["call_site"])

    def summary(self) -> str:
        return str(self._details["summary"])


class PySparkException(Exception):
    _sql_state: str | None = None
    _engine_origin: int | None = None  # The engine's number for where the failing expression was built.

    def __init__(
        self,
        message: str | None = None,
        errorClass: str | None = None,
        messageParameters: dict[str, str] | None = None,
        contexts: list[QueryContext] | None = None,
    ) -> None:
        self._text = f"[{errorClass}]" if message is None else message
        super().__init__(self._text)
        self._condition = errorClass
        self._parameters = messageParameters
        self._contexts = contexts or []

    def __str__(self) -> str:
        return self._text

    def getCondition(self) -> str | None:
        return self._condition

    getErrorClass = getCondition

    def getMessage(self) -> str:
        return self._text

    def getMessageParameters(self) -> dict[str, str] | None:
        return self._parameters

    def getSqlState(self) -> str | None:
        return self._sql_state

    def getQueryContext(self) -> list[QueryContext]:
        return self._contexts


class AnalysisException(PySparkException):
    pass


class ParseException(AnalysisException):
    pass


class ArithmeticException(PySparkException):
    pass


class ArrayIndexOutOfBoundsException(PySparkException):
    pass


class DateTimeException(PySparkException):
    pass


class IllegalArgumentException(PySparkException):
    pass


class NumberFormatException(IllegalArgumentException):
    pass


class PythonException(PySparkException):
    pass


class QueryExecutionException(PySparkException):
    pass


class SparkNoSuchElementException(PySparkException):
    pass


class SparkRuntimeException(PySparkException):
    pass


class SparkUpgradeException(PySparkException):
    pass


class StreamingQueryException(PySparkException):
    pass


class UnknownException(PySparkException):
    pass


class UnsupportedOperationException(PySparkException):
    pass


class TempTableAlreadyExistsException(AnalysisException):
    pass


class PySparkPicklingError(PySparkException):
    pass


class PySparkAssertionError(PySparkException, AssertionError):
    pass


class PySparkAttributeError(PySparkException, AttributeError):
    pass


class PySparkImportError(PySparkException, ImportError):
    pass


class PySparkIndexError(PySparkException, IndexError):
    pass


class PySparkKeyError(PySparkException, KeyError):
    pass


class PySparkNotImplementedError(PySparkException, NotImplementedError):
    pass


class PySparkRuntimeError(PySparkException, RuntimeError):
    pass


class PySparkTypeError(PySparkException, TypeError):
    pass


class PySparkValueError(PySparkException, ValueError):
    pass


def not_supported(what: str) -> PySparkNotImplementedError:
    return PySparkNotImplementedError(f"[NOT_SUPPORTED] firedrill does not support {what}.", "NOT_SUPPORTED")


def driver_only_error() -> PySparkRuntimeError:
    condition = "CONTEXT_ONLY_VALID_ON_DRIVER"
    return PySparkRuntimeError(
        f"[{condition}] A session, a SparkContext, a DataFrame or an RDD can only be used on the driver, "
        "not in a function that runs on executors.",
        condition,
    )
