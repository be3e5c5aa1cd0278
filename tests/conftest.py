import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("FIREDRILL", ROOT / "build" / "firedrill")).absolute()
PRELUDE = "from pyspark.sql import SparkSession, functions as F; spark = SparkSession.builder.getOrCreate()\n"


class Firedrill:
    """Runs the program under test in a folder of the test's own."""

    path = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, cwd=None, env=None, typed=""):
        return subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**os.environ, "TZ": "UTC", **(env or {})},
            input=typed,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return file

    def submit(self, body, *options):
        """Submits `body` after a first line that defines `spark` and `F`."""
        return self(
            "submit", *options, self.write("program.py", PRELUDE + textwrap.dedent(body).lstrip("\n"))
        )

    def prints(self, body, *options):
        """What such a program prints. It must succeed."""
        run = self.submit(body, *options)
        assert run.returncode == 0, run.stderr
        return run.stdout


@pytest.fixture
def firedrill(tmp_path):
    return Firedrill(tmp_path)


class Scenario:
    """A scenario in the file s.yaml, with the files beside it."""

    def __init__(self, firedrill, text, files):
        self.firedrill = firedrill
        self.folder = firedrill.folder
        for name, content in {"s.yaml": text, **files}.items():
            if isinstance(content, bytes):
                firedrill.write(name, "").write_bytes(content)
            else:
                firedrill.write(name, content)

    def run(self, *options):
        return self.firedrill("run", "s.yaml", *options)

    def test(self, *options):
        return self.firedrill("test", "s.yaml", *options)

    def rejection(self, *options):
        """Why it is refused as bad input."""
        run = self.run(*options)
        assert (run.returncode, run.stdout) == (2, ""), run.stderr
        return run.stderr

    def record(self, *options):
        """The record. Its expectations must hold."""
        run = self.run("--json", *options)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout)

    def attempt(self, *options):
        return self.record(*options)["runs"][0]["tasks"][0]["attempts"][0]

    def output(self, *options):
        """What its program prints. It must succeed."""
        attempt = self.attempt(*options)
        assert attempt["error"] is None, attempt["error"]
        return attempt["stdout"]


@pytest.fixture
def scenario(firedrill):
    return lambda text, files=None: Scenario(firedrill, text, files or {})
