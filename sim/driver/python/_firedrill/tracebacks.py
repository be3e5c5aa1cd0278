"""Tracebacks without this package's frames."""

from __future__ import annotations

import linecache
import traceback

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

from _firedrill import callers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _without_our_frames(error: BaseException) -> traceback.TracebackException:
    summary = traceback.TracebackException.from_exception(error)
    pending = [summary]
    while pending:
        part = pending.pop()
        part.stack[:] = [
            frame for frame in part.stack if not frame.filename.startswith(callers.CLIENT_FOLDER)
        ]
        pending += [cause for cause in (part.__cause__, part.__context__) if cause is not None]
        pending += part.exceptions or []
    return summary


def render(error: BaseException) -> str:
    return printable("".join(_without_our_frames(error).format()))


def printable(text: str) -> str:
    return callers.portable(text).encode(errors="backslashreplace").decode()


def describe(error: BaseException, file: str, source: str) -> dict[str, object]:
    """The fields of a ProgramError."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    summary = _without_our_frames(error)
    places = [(frame.filename, frame.lineno) for frame in summary.stack if callers.is_users(frame.filename)]
    if isinstance(error, SyntaxError) and error.filename == file:
        places.append((file, error.lineno))
    last_file, line = places[-1] if places else (file, 0)
    is_sparks = isinstance(error, (PySparkException, Py4JJavaError))
    cause: Any = error.java_exception if isinstance(error, Py4JJavaError) else error
    return {
        "type": type(error).__name__,
        "condition": (cause.getCondition() if is_sparks else None) or "",
        "file": printable(last_file),
        "line": line or 0,
        "message": printable(str(summary)),
        "traceback": render(error),
        "origin": getattr(error, "_engine_origin", None),
    }
