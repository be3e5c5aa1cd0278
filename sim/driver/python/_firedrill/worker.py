"""Runs the user's functions for one task after another. sim/driver/worker_pool.cpp is the other side."""

from __future__ import annotations

import pickle
import sys
from typing import Any

from pyspark.sql.types import StructType
from pyspark.taskcontext import TaskContext

from _firedrill import callers, channel, determinism, engine, process, runners, watched_lines, wire


class _Worker:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._seed = settings["seed"]
        self._packages = settings["packages"] or sys.prefix
        self._folders = tuple(settings["user_folders"])
        self._functions: list[runners.Runner | BaseException] = []
        self._schema: tuple[object, StructType] = None, StructType()  # The last call's, as sent and as read.
        self._clock = 0
        self._slept = 0
        self._printed: list[bytes] = []
        sys.stdout = sys.stderr = process.text_stream(2, self._printed.append)
        determinism.use_clock(self._read_clock, self._sleep)

    def _read_clock(self) -> int:
        self._clock += 1
        return self._clock

    def _sleep(self, micros: int) -> None:
        self._clock += micros
        self._slept += micros

    def begin_task(self, clock: int) -> None:
        """Forgets the last task, so that it cannot matter which process a task is given."""
        self._functions.clear()
        self._clock = clock
        self._printed.clear()
        self._slept = 0
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if isinstance(module, type(sys)) else None
            if file and (
                file.startswith(callers.CLUSTER_FOLDERS)
                or (
                    file.startswith(self._folders)
                    and callers.is_users(file)
                    and not file.startswith(self._packages)
                )
            ):
                del sys.modules[name]

    def load(self, function: int, partition: int, pickled: bytes) -> None:
        TaskContext._running = TaskContext(partition)
        try:
            self._reseed(function, partition, wants_numpy=b"numpy" in pickled or b"pandas" in pickled)
            kind, body, result, details = pickle.loads(pickled)
            self._functions.append(runners.KINDS[kind](body, result, **details))
            self._reseed(function, partition, wants_numpy=False)  # First imports may have drawn numbers.
        except BaseException as error:
            self._functions.append(error)

    def _reseed(self, function: int, partition: int, wants_numpy: bool) -> None:
        if wants_numpy or "numpy" in sys.modules:
            import numpy.random

            numpy.random.seed([self._seed % 2**32, self._seed >> 32, function, partition])
        determinism.reseed(self._seed, function + 1, partition)
        import random  # Not before determinism.use_seed().

        random.seed()

    def call(self, message: dict[str, Any], payload: bytes) -> None:
        runner = self._functions[message["slot"]]
        rows, encoded, traceback, jvm_error = 0, b"", None, None
        try:
            if isinstance(runner, BaseException):
                raise runner
            if message["schema"] != self._schema[0]:
                self._schema = message["schema"], StructType.fromJson(message["schema"])
            rows, encoded = runner.run(wire.Reader(payload), self._schema[1], message["rows"])
        except runners.UnreadableResult as error:
            jvm_error = str(error)
        except BaseException as error:
            from _firedrill import tracebacks

            if isinstance(error, runners.StoppedAtRow):
                rows, encoded, cause = error.args
                traceback = tracebacks.render(cause)
            else:
                traceback = tracebacks.render(error)
        sys.stdout.flush()
        printed = b"".join(self._printed).decode(errors="replace")
        channel.send(
            {
                "rows": rows,
                "slept": self._slept,
                "printed": printed,
                "traceback": traceback,
                "jvm_error": jvm_error,
            },
            encoded,
        )
        self._printed.clear()
        self._slept = 0


def main() -> None:
    settings, _ = channel.receive()
    engine.is_worker = True
    process.prepare(settings)
    watched_lines.ignore_in_worker()
    worker = _Worker(settings)
    import cloudpickle  # noqa: F401  Every pickle needs it, and the driver is still busy.

    process.resume_collecting()
    while True:
        message, payload = channel.receive()
        if message["op"] == "begin_task":
            worker.begin_task(message["clock"])
        elif message["op"] == "load":
            worker.load(message["function"], message["partition"], payload)
        else:
            worker.call(message, payload)
