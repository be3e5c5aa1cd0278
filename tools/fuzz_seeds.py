"""The first inputs of each fuzzer, taken from the project's scenarios and tests."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LONGEST_INPUT = {
    "sql": 1024,
    "cron": 128,
    "units": 64,
    "versions": 256,
    "event_log": 32768,
    "protocol": 4096,
    "scenario": 8192,
}
# Small enough to mutate well, with a shuffle, a lost executor and a failed job.
LOGGED_SCENARIO = """
cluster: {num_workers: 2, spark_conf: {spark.sql.shuffle.partitions: 1, spark.task.maxFailures: 2}}
events: [{at_stage: {id: 0, progress: 0.5}, kill_executor: 0}]
program: spark.sql("select 1 / (count(*) - 9) from range(0, 9, 1, 2)").collect()
"""


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        yield from (file.read_text(encoding="utf-8") for file in sorted(ROOT.glob(pattern)))


def matches(expression: str, *patterns: str) -> Iterator[str]:
    for text in texts(*patterns):
        yield from re.findall(expression, text)


def sql_seeds() -> Iterator[str]:
    for text in texts("tests/engine/sql/**/*.test", "scenarios/**/*.sql"):
        yield from (block.partition("\n----")[0] for block in text.split("\n\n"))
    yield from matches(r'"((?i:merge|update|delete|copy|vacuum|describe) [^"]+)"', "tests/engine/**/*.py")


def version_seeds() -> Iterator[str]:
    sources = ("scenarios/clusters/*.yaml", "tests/sim/clusters/*.cpp", "tests/sim/clusters/*.py")
    versions = sorted(set(matches(r'"(v?\d[\w.!+-]*)"', *sources)))
    for at, requirement in enumerate(matches(r'"([\w\[\], -]*(?:[<>]|[=~!]=)[^"\n]+)"', *sources)):
        name = "" if requirement[0].isalpha() else "kit"
        yield "\n".join([name + requirement, *versions[at % 16 :: 16]])


def event_log_seeds(firedrill: Path, work: Path) -> Iterator[bytes]:
    (work / "logged.yaml").write_text(LOGGED_SCENARIO)
    (work / "logged.log").unlink(missing_ok=True)
    command: list[str | Path] = [firedrill, "run", "logged.yaml", "--json", "--event-log", "logged.log"]
    record = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, check=True).stdout
    yield json.dumps(json.loads(record), separators=(",", ":")).encode()
    lines = (work / "logged.log").read_bytes().splitlines(keepends=True)
    start = b"".join(line for line in lines if b"SparkListenerApplicationStart" in line)
    yield b"".join(lines)
    yield from (start + b"".join(lines[at : at + 3]) for at in range(len(lines)))
    yield gzip.compress(start, mtime=0)
    yield b"\x28\xb5\x2f\xfd\x00\x58" + (len(start) << 3 | 1).to_bytes(3, "little") + start  # zstd, stored.
    yield b"LZ4Block\x15" + len(start).to_bytes(4, "little") * 2 + bytes(4) + start  # Spark's lz4, stored.


def record_requests(firedrill: Path, seeds: Path) -> None:
    programs = [ROOT / "tests/engine/analyzer/frames.py", *ROOT.glob("tests/conformance/cases/frames/*.py")]
    command = [firedrill, "submit", ROOT / "tests/fuzz/record_requests.py", seeds, *sorted(programs)]
    subprocess.run([*map(str, command)], cwd=ROOT / "tests/conformance", capture_output=True, check=True)


def scenario_seeds(work: Path) -> Iterator[str]:
    for file in ROOT.glob("scenarios/**/*.*"):  # What the scenarios name must lie beside the fuzzed one.
        if file.is_file():
            shutil.copy(file, work)
    for text in texts("scenarios/**/*.yaml"):  # Making thousands of files would take most of the time.
        yield re.sub(r"\bfiles: \d[\w.]*", "files: 2", text)
    yield from matches(r"(?s)```yaml\n(.*?)```", "docs/**/*.md")


def write_seeds(target: str, firedrill: Path, seeds: Path, work: Path) -> None:
    if target == "protocol":
        record_requests(firedrill, seeds)
        return
    cron_sources = ("scenarios/**/*.yaml", "tests/sim/jobs/*.py")
    found: dict[str, Iterator[str] | Iterator[bytes]] = {
        "sql": sql_seeds(),
        "cron": matches(r"""["']((?:[\w*/,#?-]+ ){3}[\w*/,#? -]*\?[\w*/,#? -]*)["']""", *cron_sources),
        "units": matches(r": \"?(\d[\w.%/:-]*(?: \d\d:[\d:]+)?)", "scenarios/**/*.yaml"),
        "versions": version_seeds(),
        "event_log": event_log_seeds(firedrill, work),
        "scenario": scenario_seeds(work),
    }
    for seed in found[target]:
        content = seed.encode() if isinstance(seed, str) else seed
        (seeds / hashlib.sha1(content).hexdigest()).write_bytes(content)
