from __future__ import annotations


class Py4JError(Exception):
    pass


class _JavaException:
    def __init__(self, text: str, condition: str | None) -> None:
        self._text = text
        self._condition = condition

    def __str__(self) -> str:
        return self._text

    def getCondition(self) -> str | None:
        return self._condition

    getMessage = toString = __str__
    getErrorClass = getCondition


class Py4JJavaError(Py4JError):
    def __init__(self, text: str, condition: str | None = None) -> None:
        self.errmsg = "An error occurred while calling Spark."
        super().__init__(f"{self.errmsg}\n: {text}")
        self.java_exception = _JavaException(text, condition)
