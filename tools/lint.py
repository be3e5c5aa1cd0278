"""Checks the sources with clang-format, clang-tidy, ruff, mypy and Biome, or with --format rewrites them."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
FOLDERS = ["engine", "sim", "lab", "viz", "cli", "tests", "tools", "scenarios", "python", "examples"]
# clang-tidy is slow, so a unit that passed is remembered by its content, across checkouts.
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "firedrill" / "clang-tidy"


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT).returncode == 0


def sources(paths: list[Path], *suffixes: str) -> list[Path]:
    found = [file for path in paths for file in ([path] if path.is_file() else path.rglob("*"))]
    return sorted(file for file in found if file.suffix in suffixes)


@cache
def with_includes(file: Path) -> frozenset[Path]:
    """The file, and all of the project's that it includes."""
    included = [ROOT / name for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)]
    return frozenset([file]).union(*(with_includes(each) for each in included if each.exists()))


def tidy(unit: Path) -> bool:
    inputs = [ROOT / ".clang-tidy", ROOT / "environment.yml", *sorted(with_includes(unit) - {unit})]
    stamp = PASSED / hashlib.sha256(b"\0".join(file.read_bytes() for file in inputs)).hexdigest()
    if stamp.exists():
        return True
    run = subprocess.run(["clang-tidy", "-p", BUILD, "--quiet", unit], capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
        return False
    stamp.touch()
    return True


def tidy_all(files: list[Path]) -> bool:
    """Runs over the unity files of the release build, which parse each header only once."""
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    headers = [
        os.path.relpath(entry["output"], BUILD) for entry in commands if entry["output"].endswith(".pch")
    ]
    if not succeeds("ninja", "--quiet", "-C", BUILD, *headers):
        return False
    units = [Path(entry["file"]) for entry in commands if "/Unity/" in entry["file"]]
    wanted = {file for file in files if file.suffix == ".cpp"}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(tidy, [unit for unit in units if with_includes(unit) & wanted])))


def names_resolve() -> bool:
    """The page's scripts share one scope, so only their sum shows which names are unused or unknown."""
    embedder = ROOT / "viz/html/assets.cpp"
    scripts = re.findall(r'#embed "(.+\.js)"', embedder.read_text())
    (BUILD / "page.js").write_text("".join((embedder.parent / name).read_text() for name in scripts))
    rules = ["correctness/noUnusedVariables", "correctness/noUndeclaredVariables", "suspicious/noRedeclare"]
    only = [f"--only={rule}" for rule in rules]
    return succeeds("biome", "lint", "--error-on-warnings", *only, BUILD / "page.js")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / folder for folder in FOLDERS])
    parser.add_argument("--format", action="store_true", help="rewrite the files")
    args = parser.parse_args()
    paths = [path.resolve() for path in args.paths]
    cpp, python, web = sources(paths, ".cpp", ".hpp"), sources(paths, ".py"), sources(paths, ".js", ".css")

    results = []
    if cpp:
        results.append(succeeds("clang-format", *(["-i"] if args.format else ["--dry-run", "-Werror"]), *cpp))
    if python:
        check, style = (["--fix"], []) if args.format else ([], ["--check"])
        results.append(succeeds("ruff", "check", "--quiet", "--force-exclude", *check, *python))
        results.append(succeeds("ruff", "format", "--quiet", "--force-exclude", *style, *python))
    if python and not args.format:
        results.append(succeeds("mypy", "--no-error-summary"))
    if web and args.format:
        results.append(succeeds("biome", "format", "--write", *web))
    if web and not args.format:
        results.append(succeeds("biome", "format", *web))
        results.append(
            succeeds("biome", "lint", "--error-on-warnings", "--skip=correctness/noUnusedVariables", *web)
        )
        results.append(names_resolve())
    if cpp and not args.format:
        results.append(tidy_all(cpp))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
