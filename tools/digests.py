"""Checks that two builds give each scenario and variant the same digest, with nothing on stderr."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

VARIANT_HEADING = "== variant "


def cases_below(folder: Path) -> list[list[str]]:
    """Each snapshot names its scenario's variants."""
    cases = []
    for snapshot in sorted(folder.rglob("*.snap")):
        scenario = str(snapshot.with_suffix(".yaml"))
        cases.append([scenario])
        for line in snapshot.read_text(encoding="utf-8").splitlines():
            if line.startswith(VARIANT_HEADING):
                cases.append([scenario, "--variant", line.removeprefix(VARIANT_HEADING)])
    return cases


def fault_of(programs: list[str], case: list[str]) -> str:
    digests = []
    for program in programs:
        done = subprocess.run([program, "run", "--json", *case], capture_output=True, text=True, check=False)
        if done.returncode != 0 or done.stderr:
            return f"{program} ended with status {done.returncode}\n{done.stderr}"
        digests.append(json.loads(done.stdout)["digest"])
    return "" if len(set(digests)) == 1 else f"the digests are {' and '.join(digests)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs=2)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    cases = cases_below(options.folder)
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, fault in zip(
            cases, pool.map(lambda case: fault_of(options.programs, case), cases), strict=True
        ):
            print("FAIL " if fault else "ok   ", *case, fault, flush=True)
            failed += bool(fault)
    print(f"{len(cases) - failed} of {len(cases)} agree")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
