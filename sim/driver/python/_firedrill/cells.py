"""Runs a notebook's cells, each at its own lines of its file."""

from __future__ import annotations

import ast
import linecache
import re

from pyspark.errors.exceptions.base import not_supported

from _firedrill import notebook, watched_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PYTHON, _SQL, _RESTART, _UNSUPPORTED, _MISSING = range(5)


def _call_from(file: str, line: int, action: Callable[[], None]) -> None:
    """So that tracebacks and Spark's call sites name this line of the notebook."""
    call = ast.parse("action()", mode="eval")
    for node in ast.walk(call):
        vars(node).update(lineno=line, end_lineno=line, col_offset=-1, end_col_offset=-1)
    eval(compile(call, file, "eval"), {"action": action})


class _Runner:
    def __init__(self, settings: dict[str, Any], namespace: dict[str, Any]) -> None:
        self._settings = settings
        self._namespace = namespace
        self._given: dict[str, Any] = namespace | notebook.given_names(settings["parameters"])
        self._dbutils = self._given["dbutils"]
        namespace.update(self._given)

    def run(self, kind: int, file: str, line: int, text: str, shown: bool) -> None:
        lines = (
            range(line, line + text.rstrip("\n").count("\n") + 1) if file == self._settings["file"] else ()
        )
        watched = [each for each in self._settings["watched_lines"] if each in lines]
        if kind == _PYTHON:
            source = ("\n" * (line - 1) + text).encode()
            tree: Any = watched_lines.instrument(source, file, watched) if watched else source
            exec(compile(tree, file, "exec", dont_inherit=True), self._namespace)
        else:
            _call_from(file, line, lambda: self._run_magic(kind, text, shown))
            watched_lines.reach(watched)
        if self._dbutils.library.restart_is_due:
            self._dbutils.library.restart_is_due = False
            self._namespace.clear()
            self._namespace.update(self._given)

    def _run_magic(self, kind: int, text: str, shown: bool) -> None:
        if kind == _UNSUPPORTED:
            raise not_supported(text)
        if kind == _MISSING:
            raise FileNotFoundError(f"Notebook not found: {text}")
        if kind == _RESTART:
            self._dbutils.library.restartPython()
            return
        values = self._dbutils.widgets.getAll()
        query = re.sub(r"\$\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), text)
        frame = self._given["spark"].sql(query, values)
        if shown and frame.columns:
            self._namespace["_sqldf"] = frame
            notebook.display(frame)


def run(settings: dict[str, Any], namespace: dict[str, Any]) -> None:
    for file, source in settings["notebook"]["sources"].items():
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    runner = _Runner(settings, namespace)
    for cell in settings["notebook"]["cells"]:
        runner.run(*cell)
