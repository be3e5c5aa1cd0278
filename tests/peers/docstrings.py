"""Runs the examples in an installed PySpark's docstrings under `firedrill submit`.

A docstring passes if every example in it prints what it says. Exits with 1 if under 55% do.
"""

import argparse
import ast
import doctest
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MODULES = ("functions/builtin", "dataframe", "column", "group", "window", "readwriter")
RUNNER = Path(__file__).with_name("docstring_runner.py").resolve()
LEAST_RATE = 0.55


def has_examples(text):
    return any(
        not example.options.get(doctest.SKIP) for example in doctest.DocTestParser().get_examples(text)
    )


def find_docstrings(environment):
    """By name, read without importing PySpark."""
    package = next(environment.glob("lib/python3.*/site-packages/pyspark/sql"), None)
    if package is None:
        sys.exit(f"{environment} has no PySpark")
    found = {}
    for module in MODULES:
        for top in ast.parse((package / f"{module}.py").read_text()).body:
            is_class = isinstance(top, ast.ClassDef)
            for node in [top, *top.body] if is_class else [top]:
                is_documented = isinstance(node, (ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node)
                if is_documented and not node.name.startswith("_test") and has_examples(is_documented):
                    found[f"{top.name if is_class else 'functions'}.{node.name}"] = is_documented
    return found


def run_share(firedrill, docstrings):
    """Each docstring's faults. After a crash, a new process takes the rest."""
    faults = {}
    while waiting := {name: text for name, text in docstrings.items() if name not in faults}:
        with tempfile.TemporaryDirectory() as folder:
            given, results = Path(folder, "docstrings.json"), Path(folder, "results.jsonl")
            given.write_text(json.dumps(waiting))
            results.touch()
            command = [firedrill, "submit", "--master", "local[4]", RUNNER]
            try:
                ending = subprocess.run(
                    command, cwd=folder, capture_output=True, text=True, timeout=600
                ).stderr
            except subprocess.TimeoutExpired:
                ending = "timed out"
            faults.update(json.loads(line) for line in results.read_text().splitlines())
        if crashed := next((name for name in waiting if name not in faults), None):
            faults[crashed] = [f"The process ended: {ending[-600:]}"]
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firedrill", type=Path, default=Path("build/firedrill"))
    parser.add_argument("--spark", type=Path, default=Path(".peers"), help="the environment that has PySpark")
    parser.add_argument("--verbose", "-v", action="store_true", help="show what went wrong in each")
    parser.add_argument("names", nargs="*", help="only docstrings whose names contain one of these")
    options = parser.parse_args()

    chosen = [
        (name, text)
        for name, text in find_docstrings(options.spark).items()
        if not options.names or any(part in name for part in options.names)
    ]
    if not chosen:
        sys.exit("no docstring has such a name")
    shares = min(os.cpu_count(), 4)
    with ThreadPoolExecutor(shares) as pool:
        results = pool.map(
            lambda at: run_share(options.firedrill.resolve(), dict(chosen[at::shares])), range(shares)
        )
        failed = {name: faults for result in results for name, faults in result.items() if faults}

    for name, faults in sorted(failed.items()):
        print(f"FAIL {name}", *(faults if options.verbose else ()), sep="\n")
    rate = 1 - len(failed) / len(chosen)
    print(f"{len(chosen) - len(failed)} of {len(chosen)} docstrings pass ({rate:.1%})")
    return 0 if rate >= LEAST_RATE else 1


if __name__ == "__main__":
    sys.exit(main())
