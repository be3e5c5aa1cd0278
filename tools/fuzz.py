"""Runs libFuzzer on each parser, from seeds made of the project's own scenarios and tests."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz_seeds import LONGEST_INPUT, ROOT, write_seeds

BUILD = ROOT / "build"
SECONDS_FOR_AN_INPUT = 60
MEMORY_MIB = 2048


def prepare(target: str) -> Path:
    """Its folder. The corpus is kept, so that a later run goes on from it."""
    folder = BUILD / "fuzz" / target
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    for name in ("corpus", "seeds", "work"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    write_seeds(target, BUILD / "firedrill", folder / "seeds", folder / "work")
    return folder


def fuzz(target: str, seconds: int) -> bool:
    folder = prepare(target)
    log = folder / "log.txt"
    command: list[str | Path] = [
        BUILD / "fuzzer",
        f"--target={target}",
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST_INPUT[target]}",
        f"-timeout={SECONDS_FOR_AN_INPUT}",
        f"-rss_limit_mb={MEMORY_MIB}",
        f"-artifact_prefix={folder}/",
        "-print_final_stats=1",
        folder / "corpus",
        folder / "seeds",
    ]
    with log.open("wb") as output:
        fuzzer = subprocess.Popen(command, cwd=folder / "work", stdout=output, stderr=output)
        _, status, usage = os.wait4(fuzzer.pid, 0)
    text = log.read_text(errors="replace")
    executions = int("".join(re.findall(r"number_of_executed_units: (\d+)", text)[:1]) or 0)
    verdict = f"FAIL: see {log}" if status else "ok"
    print(f"{target:10} {executions:12,} inputs {usage.ru_utime + usage.ru_stime:5.0f} s of CPU  {verdict}")
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(LONGEST_INPUT)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at once")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(LONGEST_INPUT):
        parser.error(f"there is no target {min(unknown)}; use one of {', '.join(LONGEST_INPUT)}")
    with ThreadPoolExecutor(options.jobs) as pool:
        clean = list(pool.map(lambda target: fuzz(target, options.seconds), options.targets or LONGEST_INPUT))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
