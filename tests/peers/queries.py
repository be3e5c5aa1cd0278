"""Runs seeded random queries on real Spark and on firedrill, and fails if any answer differs."""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

from query_generator import batch

ANSWER = Path(__file__).resolve().parent.parent / "engine" / "sql" / "answer.py"
BATCH_QUERIES = 100


def sparks_answers(spark, seeds):
    """One file for each seed. They are kept beside Spark, which takes minutes to give them."""
    folder = spark / "query-answers"
    folder.mkdir(exist_ok=True)
    texts = ["\n\n".join(batch(seed, BATCH_QUERIES)) + "\n" for seed in seeds]
    files = [folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.test" for text in texts]
    missing = []
    for file, text in zip(files, texts, strict=True):
        if not file.exists() or "\n----\n" not in file.read_text(encoding="utf-8"):
            file.write_text(text, encoding="utf-8")
            missing.append(file)
    if missing:
        environment = {**os.environ, "JAVA_HOME": str(spark / "lib" / "jvm"), "TZ": "UTC"}
        command = [spark / "bin" / "python", ANSWER, "record", *missing]
        subprocess.run(command, env=environment, check=True, stderr=subprocess.DEVNULL)
    return files


def differences(firedrill, file):
    command = [firedrill, "submit", "--master", "local[2]", ANSWER, file]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode != 0:
        return [f"{file}: {run.stderr[-500:]}"] * BATCH_QUERIES
    pairs = zip(file.read_text(encoding="utf-8").split("\n\n"), run.stdout.split("\n\n"), strict=True)
    return [
        f"{theirs.rstrip()}\n---- but firedrill:{ours.partition('----')[2]}"
        for theirs, ours in pairs
        if theirs != ours
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firedrill", required=True)
    parser.add_argument("--spark", type=Path, required=True, help="an environment with PySpark and a JDK")
    parser.add_argument("--queries", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.queries // BATCH_QUERIES)
    found = [
        fault
        for file in sparks_answers(args.spark.resolve(), seeds)
        for fault in differences(args.firedrill, file)
    ]
    for fault in dict.fromkeys(found):
        print(fault, end="\n\n")
    total = len(seeds) * BATCH_QUERIES
    print(
        f"{total - len(found)} of {total} queries agree with Spark (seeds {seeds.start} to {seeds.stop - 1})"
    )
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
