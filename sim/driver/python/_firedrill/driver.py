"""Runs the user's program."""

from __future__ import annotations

import os
import sys

from _firedrill import channel, determinism, engine, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _ProgramSource:
    """Lets `inspect` and `traceback` show a program that is in no file."""

    def __init__(self, source: bytes) -> None:
        self._source = source

    def get_source(self, name: str = "") -> str:
        return self._source.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _route_output() -> None:
    raw_files = (os.dup(1), os.dup(2))  # Where subprocesses and C libraries write.

    def send(op: str, data: bytes) -> None:
        channel.send({"op": op, "raw_ends": [os.lseek(file, 0, os.SEEK_END) for file in raw_files]}, data)

    sys.stdout = process.text_stream(1, lambda data: send("print", data))
    sys.stderr = process.text_stream(2, lambda data: send("print_error", data))


def _run(settings: dict[str, Any], source: bytes, namespace: dict[str, Any]) -> None:
    if settings["notebook"]:
        from _firedrill import cells

        return cells.run(settings, namespace)
    program: Any = source
    if settings["watched_lines"]:
        from _firedrill import watched_lines

        program = watched_lines.instrument(source, settings["file"], settings["watched_lines"])
    code = compile(program, settings["file"], "exec", dont_inherit=True)
    if settings["in_scenario"]:
        from _firedrill import notebook

        namespace.update(notebook.given_names(settings["parameters"]))
    exec(code, namespace)


def main() -> None:
    settings, source = channel.receive()
    process.prepare(settings)
    determinism.use_clock(lambda: engine.ask("read_clock"), lambda micros: engine.ask("sleep", micros=micros))
    determinism.refuse_concurrency()
    _route_output()
    sys.argv = [settings["file"], *settings["arguments"]]

    loader = _ProgramSource(source)
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=settings["file"], __loader__=loader)
    import pyspark.sql.functions
    import pyspark.sql.session  # noqa: F401  Nearly every program wants these two.

    process.resume_collecting()
    channel.send({"op": "started"})
    try:
        _run(settings, source, vars(module))
        if streams := sys.modules.get("pyspark.sql.streaming.query"):
            streams.end_program(waits=settings["in_scenario"])
    except SystemExit:
        channel.send({"op": "exiting"})
        raise
    except BaseException as error:
        from _firedrill import tracebacks

        channel.send({"op": "failed", **tracebacks.describe(error, settings["file"], loader.get_source())})
        sys.exit(1)
