"""Fits the cost table to warm real Spark, and judges it on workloads that the fit has not seen.

A stage's time is the CPU time of its tasks, which other load on the machine disturbs far less than wall
time. Spark's side is recorded once and kept in --keep. With --fit, sim/spark/costs.cpp is rewritten:
build again, then run without it to judge the result.
"""

import heapq
import json
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

import numpy as np
from spark_runs import Query, Stage, argument_parser, read_queries, run_firedrill, run_spark
from workloads import FIT, HELD_OUT, PAIRS, Workload

ROOT = Path(__file__).resolve().parents[2]
COST_TABLE = ROOT / "sim/spark/costs.cpp"
PRICE = re.compile(
    r'(?P<entry>\{Cost::\w+, "(?P<name>\w+)", )(?P<price>[\d.]+)\},\s*'
    r"// (?:estimated|fitted; the estimate was (?P<estimate>[\d.]+))"
)
CONF = {"spark.driver.memory": "4g"}
SLOTS = 4
ROUNDS = 3  # The first warms the JVM; the faster of the others counts.
SHORTEST_STAGE = 50e6  # Nanoseconds. Below this, Spark's own times vary more than the error allowed.
ALLOWED_ERROR = 0.30
LEAST_AGREEING_PAIRS = 10
# A price that the workloads cannot tell from another stays near its estimate.
PULL_TO_ESTIMATE = 0.1

Workloads = dict[str, Workload]
Runner = Callable[[str, list[str], dict[str, str]], str]


def as_json(workloads: Workloads) -> str:
    return json.dumps({name: asdict(workload) for name, workload in workloads.items()})


def run_workloads(run: Runner, tables: Path, workloads: Workloads, rounds: int) -> str:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(as_json(workloads))
        file.flush()
        return run("run_workloads.py", [str(tables), file.name, str(rounds)], CONF)


def cpu_time(stage: Stage) -> int:
    return sum(stage.cpu_nanoseconds)


class Bench:
    def __init__(self, firedrill: Path, spark: Path, keep: Path) -> None:
        self.firedrill, self.spark, self.keep = firedrill, spark, keep.resolve()
        self.tables = self.keep / "tables"
        if not self.tables.exists():
            self.keep.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.keep) as folder:
                run_spark(spark, "make_tables.py", [f"{folder}/tables"], CONF)
                Path(folder, "tables").rename(self.tables)

    def real(self, workloads: Workloads) -> dict[str, Query]:
        log = self.keep / f"spark-{sha256(as_json(workloads).encode()).hexdigest()[:12]}.log"
        if not log.exists():
            log.write_text(
                run_workloads(lambda *job: run_spark(self.spark, *job), self.tables, workloads, ROUNDS)
            )
        queries = read_queries(log.read_text())
        warm = {name: [queries[f"{name}#{turn}"] for turn in range(1, ROUNDS)] for name in workloads}
        return {
            name: min(runs, key=lambda run: sum(map(cpu_time, run.stages))) for name, runs in warm.items()
        }

    def ours(self, workloads: Workloads) -> dict[str, Query]:
        log = run_workloads(lambda *job: run_firedrill(self.firedrill, *job), self.tables, workloads, 1)
        queries = read_queries(log)
        return {name: queries[f"{name}#0"] for name in workloads}

    def stages(self, workloads: Workloads) -> list[tuple[str, Stage, Stage]]:
        """Each stage that is long enough to measure, on Spark and on firedrill."""
        real, ours = self.real(workloads), self.ours(workloads)
        matched = []
        for name in workloads:
            if len(real[name].stages) != len(ours[name].stages):
                raise SystemExit(
                    f"{name}: {len(real[name].stages)} stages on Spark, {len(ours[name].stages)} here"
                )
            both = zip(real[name].stages, ours[name].stages, strict=True)
            matched += [(name, theirs, mine) for theirs, mine in both if cpu_time(theirs) >= SHORTEST_STAGE]
        return matched


def fit_prices(stages: list[tuple[str, Stage, Stage]], estimates: dict[str, float]) -> dict[str, float]:
    """Least squares on the logarithms of times and prices, so errors are relative and prices positive."""
    names = sorted({name for _, _, ours in stages for name in ours.work})
    work = np.array([[ours.work.get(name, 0) for name in names] for _, _, ours in stages], dtype=float)
    measured = np.log([cpu_time(real) for _, real, _ in stages])
    start = np.log([estimates[name] for name in names])
    prices = start.copy()
    for _ in range(200):  # Gauss-Newton, with half steps.
        parts = work * np.exp(prices)
        predicted = parts.sum(axis=1)
        slopes = np.vstack([parts / predicted[:, None], PULL_TO_ESTIMATE * np.eye(len(names))])
        errors = np.concatenate([measured - np.log(predicted), PULL_TO_ESTIMATE * (start - prices)])
        prices += np.linalg.lstsq(slopes, errors)[0] / 2
    return {name: float(f"{price:.2g}") for name, price in zip(names, np.exp(prices), strict=True)}


def fit(bench: Bench) -> None:
    table = COST_TABLE.read_text()
    estimates = {found["name"]: float(found["estimate"] or found["price"]) for found in PRICE.finditer(table)}
    stages = bench.stages(FIT)
    fitted = fit_prices(stages, estimates)

    def entry(found: re.Match[str]) -> str:
        name = found["name"]
        if name not in fitted:
            return found[0]
        return f"{found['entry']}{fitted[name]:.10g}}},  // fitted; the estimate was {estimates[name]:.10g}"

    COST_TABLE.write_text(PRICE.sub(entry, table))
    for name, real, ours in stages:
        predicted = sum(units * fitted[cost] for cost, units in ours.work.items())
        print(f"{name:20} {cpu_time(real) / 1e6:8.0f} ms  fitted {predicted / cpu_time(real) - 1:+.0%}")
    print(f"Wrote {len(fitted)} prices to {COST_TABLE.relative_to(ROOT)}.")


def judge_stage_times(bench: Bench) -> bool:
    print("| workload | tasks | Spark, ms | firedrill, ms | error |\n| --- | ---: | ---: | ---: | ---: |")
    stages = bench.stages(HELD_OUT)
    errors = []
    for name, real, ours in stages:
        errors.append(cpu_time(ours) / cpu_time(real) - 1)
        times = f"{cpu_time(real) / 1e6:.0f} | {cpu_time(ours) / 1e6:.0f}"
        print(f"| {name} | {len(real.tasks)} | {times} | {errors[-1]:+.0%} |")
    median = statistics.median(map(abs, errors))
    workloads = len({name for name, _, _ in stages})
    print(f"\nMedian error {median:.0%} over {len(errors)} stages of {workloads} workloads.\n")
    return median <= ALLOWED_ERROR


def undisturbed_milliseconds(query: Query) -> float:
    """How long the stages take one after another, if each task has a core to itself."""
    total = 0
    for stage in query.stages:
        slots = [0] * SLOTS
        for task in stage.cpu_nanoseconds:
            heapq.heapreplace(slots, slots[0] + task)
        total += max(slots)
    return total / 1e6


def pair_workloads() -> Workloads:
    """Each once, though several pairs start from the same one."""
    distinct = {repr(workload): workload for pair in PAIRS.values() for workload in pair}
    return {f"pair{number}": workload for number, workload in enumerate(distinct.values())}


def judge_pairs(bench: Bench) -> bool:
    print("| change | Spark, ms | firedrill, ms | agree |\n| --- | --- | --- | --- |")
    workloads = pair_workloads()
    real, ours = bench.real(workloads), bench.ours(workloads)
    name_of = {repr(workload): name for name, workload in workloads.items()}
    agreed = 0
    for change, pair in PAIRS.items():
        theirs = [undisturbed_milliseconds(real[name_of[repr(workload)]]) for workload in pair]
        mine = [ours[name_of[repr(workload)]].milliseconds for workload in pair]
        agree = (theirs[1] < theirs[0]) == (mine[1] < mine[0])
        agreed += agree
        times = f"{theirs[0]:.0f} → {theirs[1]:.0f} | {mine[0]} → {mine[1]}"
        print(f"| {change} | {times} | {'yes' if agree else 'no'} |")
    print(f"\nAgreed on which is faster in {agreed} of {len(PAIRS)} pairs.")
    return agreed >= LEAST_AGREEING_PAIRS


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--keep", type=Path, default=ROOT / "build/calibration", help="delete it to measure again"
    )
    parser.add_argument("--fit", action="store_true", help="rewrite the cost table")
    options = parser.parse_args()
    bench = Bench(options.firedrill, options.spark, options.keep)
    if options.fit:
        fit(bench)
        return 0
    return 0 if all([judge_stage_times(bench), judge_pairs(bench)]) else 1


if __name__ == "__main__":
    sys.exit(main())
