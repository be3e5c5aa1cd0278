"""The errors that come from the engine, under the module name that PySpark's tracebacks show."""

from __future__ import annotations

from pyspark.errors.exceptions import base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CapturedException(base.PySparkException):
    @property
    def desc(self) -> str:
        return self.getMessage()


class AnalysisException(CapturedException, base.AnalysisException):
    pass


class ParseException(AnalysisException, base.ParseException):
    pass


class ArithmeticException(CapturedException, base.ArithmeticException):
    pass


class ArrayIndexOutOfBoundsException(CapturedException, base.ArrayIndexOutOfBoundsException):
    pass


class DateTimeException(CapturedException, base.DateTimeException):
    pass


class IllegalArgumentException(CapturedException, base.IllegalArgumentException):
    pass


class NumberFormatException(IllegalArgumentException, base.NumberFormatException):
    pass


class PythonException(CapturedException, base.PythonException):
    pass


class QueryExecutionException(CapturedException, base.QueryExecutionException):
    pass


class SparkNoSuchElementException(CapturedException, base.SparkNoSuchElementException):
    pass


class SparkRuntimeException(CapturedException, base.SparkRuntimeException):
    pass


class SparkUpgradeException(CapturedException, base.SparkUpgradeException):
    pass


class StreamingQueryException(CapturedException, base.StreamingQueryException):
    pass


class UnknownException(CapturedException, base.UnknownException):
    pass


class UnsupportedOperationException(CapturedException, base.UnsupportedOperationException):
    pass


def from_engine(details: dict[str, Any]) -> Exception:
    name, text, condition = details["class"], details["text"], details["condition"] or None
    if name == "Py4JJavaError":
        from py4j.protocol import Py4JJavaError

        return Py4JJavaError(text, condition)
    if name == "PythonException":
        text = (
            f"\n  An exception was thrown from the Python worker. Please see the stack trace below.\n{text}"
        )
    contexts = [base.QueryContext(details["context"])] if "context" in details else []
    kind: type[base.PySparkException] = globals().get(name) or getattr(base, name)
    error = kind(text, condition, {}, contexts)
    error._sql_state = details["sql_state"] or None
    error._engine_origin = details.get("origin")
    return error
