"""Tests the result of `cmake --install`, or else $FIREDRILL_ARCHIVE or $FIREDRILL_PREFIX."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = (ROOT / ".env").resolve()
HIDE = """
while [ "$1" != -- ]; do [ ! -d "$1" ] || mount -t tmpfs none "$1" || exit; shift; done
shift; exec "$@"
"""
UNSHARE = ["unshare", "--mount", "--map-root-user"]


@cache
def can_hide():
    return subprocess.run([*UNSHARE, "sh", "-c", HIDE, "sh", ROOT, "--", "true"], cwd="/").returncode == 0


class Installation:
    checkout = ROOT
    tools = TOOLS

    def __init__(self, prefix, folder):
        self.prefix = prefix
        self.folder = folder

    def prints(self, *command, hiding=(), **variables):
        """What it prints in a bare environment, with empty folders laid over `hiding`. It must succeed."""
        if hiding and not can_hide():
            pytest.skip("this user may not make a mount namespace")
        run = subprocess.run(
            [*UNSHARE, "sh", "-c", HIDE, "sh", *hiding, "--", *command] if hiding else command,
            cwd=self.folder,
            env={"PATH": f"{self.prefix}/bin:/usr/bin:/bin", **variables},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    def prints_alone(self, *command, **variables):
        """As on a machine without the checkout, its conda environment or time zones."""
        return self.prints(*command, hiding=[TOOLS, ROOT, "/usr/share/zoneinfo"], **variables)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    if given := os.environ.get("FIREDRILL_PREFIX"):
        yield Path(given).resolve()
        return
    folder = tmp_path_factory.mktemp("installation")
    if archive := os.environ.get("FIREDRILL_ARCHIVE"):
        subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    else:
        install = [TOOLS / "bin/cmake", "--install", ROOT / "build", "--prefix", folder / "first place"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    (installed,) = folder.iterdir()
    yield installed.rename(folder / "Zoë's own tools")
    shutil.rmtree(folder)


@pytest.fixture
def installation(prefix, tmp_path):
    return Installation(prefix, tmp_path)
