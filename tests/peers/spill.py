"""With little memory, real Spark and firedrill must agree on which tasks spill."""

import sys

from spark_runs import Query, argument_parser, read_queries, run_firedrill, run_spark

CONF = {"spark.driver.memory": "512m"}  # In local mode the driver is the executor.


def spilling_tasks(query: Query) -> list[list[int]]:
    return [
        sorted(task for task, m in stage.tasks.items() if m["Disk Bytes Spilled"]) for stage in query.stages
    ]


def spilled_mebibytes(query: Query, metric: str) -> int:
    return sum(metrics[metric] for stage in query.stages for metrics in stage.tasks.values()) >> 20


def describe(query: Query) -> str:
    memory, disk = (spilled_mebibytes(query, f"{kind} Bytes Spilled") for kind in ("Memory", "Disk"))
    return f"{[task for stage in spilling_tasks(query) for task in stage]} | {memory} / {disk}"


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    ours = read_queries(run_firedrill(options.firedrill, "spill.py", [], CONF))
    real = read_queries(run_spark(options.spark, "spill.py", [], CONF))
    print("| job | Spark's tasks | MiB, memory / disk | firedrill's tasks | MiB, memory / disk |")
    print("| --- | --- | --- | --- | --- |")
    for name in real:
        print(f"| {name} | {describe(real[name])} | {describe(ours[name])} |")
    if not any(any(spilling_tasks(query)) for query in real.values()):
        raise SystemExit("Nothing spilled on Spark, so nothing was compared.")
    differing = [name for name in real if spilling_tasks(real[name]) != spilling_tasks(ours[name])]
    print(f"\nOther tasks spill in: {', '.join(differing)}." if differing else "\nThe same tasks spill.")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
