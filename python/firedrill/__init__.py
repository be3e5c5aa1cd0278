"""Runs firedrill scenarios from a pipeline's own tests."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

__all__ = ["FiredrillError", "Record", "run"]

type StrPath = str | os.PathLike[str]


class FiredrillError(Exception):
    """There is no record: the scenario is bad, or firedrill could not be run."""


class Record(dict[str, Any]):
    """What `firedrill run --json` prints, with short ways to the parts that tests look at."""

    @property
    def result(self) -> str:
        """Of the last run."""
        return str(self["runs"][-1]["result"])

    @property
    def attempts(self) -> list[dict[str, Any]]:
        """Of all tasks of the last run."""
        return [attempt for task in self["runs"][-1]["tasks"] for attempt in task["attempts"]]

    @property
    def stdout(self) -> str:
        return "".join(attempt["stdout"] for attempt in self.attempts)

    @property
    def stages(self) -> list[dict[str, Any]]:
        return [stage for attempt in self.attempts for stage in attempt["stages"]]

    @property
    def slowest_stage(self) -> dict[str, Any]:
        return max(self.stages, key=lambda stage: stage["duration_ms"])

    @property
    def causes(self) -> list[str]:
        """Of the findings, the most important first."""
        return [finding["cause"] for finding in self["findings"]]

    @property
    def failed_expectations(self) -> list[str]:
        return [line["text"] for line in self["expectations"] if not line["holds"]]

    def __repr__(self) -> str:  # A failed assertion would print every task.
        return (
            f"<firedrill record {self['digest']}: {[run['result'] for run in self['runs']]}, {self.causes}>"
        )


def _program() -> str:
    package = Path(__file__).resolve().parent
    own = [package / "../../../../bin/firedrill", package / "../../build/firedrill"]  # Installed, or built.
    found = os.environ.get("FIREDRILL") or next(filter(shutil.which, ["firedrill", *map(str, own)]), None)
    if not found:
        raise FiredrillError("firedrill is not on PATH; put it there, or set FIREDRILL to its file")
    return found


def run(
    scenario: StrPath,
    *,
    variant: str | None = None,
    conf: Mapping[str, str | int | float | bool] | None = None,
    seed: int | None = None,
    scale: int | None = None,
    program: StrPath | None = None,
    then: Iterable[str] = (),
    python: StrPath | None = None,
    allow_paths: Iterable[StrPath] = (),
    sandbox: bool = True,
) -> Record:
    """Simulates a scenario file or a drill. A failed run or expectation is in the record, and raises nothing.

    The keywords are the options of `firedrill run`. With `python=sys.executable` the program can import
    what the tests can.
    """
    options: list[tuple[str, object]] = [("variant", variant), ("seed", seed), ("scale", scale)]
    options += [("program", program), ("python", python)]
    options += [("then", action) for action in then] + [("allow-path", folder) for folder in allow_paths]
    for key, value in (conf or {}).items():
        options.append(("conf", f"{key}={str(value).lower() if isinstance(value, bool) else value}"))
    command = [_program(), "run", "--json", *([] if sandbox else ["--no-sandbox"])]
    command += [f"--{name}={value}" for name, value in options if value is not None]
    try:
        done = subprocess.run([*command, "--", scenario], capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        raise FiredrillError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode not in (0, 1) or not done.stdout:
        raise FiredrillError(done.stderr.strip() or f"firedrill ended with status {done.returncode}")
    return Record(json.loads(done.stdout))
