"""What the parts of the benchmark share: where things are, how to time a process, and a row of results."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    firedrill: Path
    peers: Path  # A conda environment with Spark and DuckDB.
    folder: Path  # For data, which is kept between runs.
    rows: int
    only: Sequence[str]  # Names of queries; empty for all.

    @property
    def peer_python(self) -> Path:
        return self.peers / "bin" / "python"

    @property
    def peer_environment(self) -> dict[str, str]:
        return {"JAVA_HOME": str(self.peers / "lib" / "jvm"), "PYSPARK_PYTHON": str(self.peer_python)}


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    target: str
    holds: bool


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    stdout: str


def time_once(command: Sequence[str | Path], cwd: Path, environment: dict[str, str] | None = None) -> Timing:
    """Of the whole process and its children. Fails if the process does."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, env=os.environ | (environment or {}), stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            raise RuntimeError(f"{command} ended with status {process.returncode}\n{err.read()[-4000:]}")
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())


def best_of(
    runs: int, command: Sequence[str | Path], cwd: Path, environment: dict[str, str] | None = None
) -> Timing:
    return min((time_once(command, cwd, environment) for _ in range(runs)), key=lambda run: run.seconds)


def table_row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"
