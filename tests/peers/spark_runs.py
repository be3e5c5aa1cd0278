"""What the peers of the cluster model share: running a program on either side, and reading its event log."""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).parent / "programs"
MASTER = "local[4]"
SQL_EVENT = "org.apache.spark.sql.execution.ui.SparkListenerSQLExecution"

Json = dict[str, Any]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--firedrill", type=Path, required=True, help="the program to check")
    parser.add_argument(
        "--spark", type=Path, required=True, help="a conda environment with PySpark and a JDK"
    )
    return parser


def spark_home(spark: Path) -> Path:
    return next(spark.resolve().glob("lib/python3.*/site-packages/pyspark"))


def spark_environment(spark: Path) -> dict[str, str]:
    return os.environ | {
        "JAVA_HOME": str(spark.resolve() / "lib/jvm"),
        "PYSPARK_PYTHON": str(spark.resolve() / "bin/python"),
        "SPARK_HOME": str(spark_home(spark)),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }


def submit(
    launcher: list[str], program: str, arguments: list[str], conf: dict[str, str], env: dict[str, str] | None
) -> None:
    options = [word for key, value in conf.items() for word in ("--conf", f"{key}={value}")]
    command = [*launcher, "--master", MASTER, *options, str((PROGRAMS / program).resolve()), *arguments]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr[-4000:]}")


def run_spark(spark: Path, program: str, arguments: list[str], conf: dict[str, str]) -> str:
    """The event log of the program on real Spark."""
    with tempfile.TemporaryDirectory() as logs:
        logging = {
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": logs,
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
        }
        launcher = [str(spark_home(spark) / "bin/spark-submit")]
        submit(launcher, program, arguments, conf | logging, spark_environment(spark))
        return next(Path(logs).glob("local-*")).read_text()


def run_firedrill(firedrill: Path, program: str, arguments: list[str], conf: dict[str, str]) -> str:
    """The event log of the program on firedrill."""
    with tempfile.TemporaryDirectory() as logs:
        log = Path(logs) / "log"
        submit([str(firedrill.resolve()), "submit", "--event-log", str(log)], program, arguments, conf, None)
        return log.read_text()


@dataclass
class Stage:
    tasks: dict[int, Json] = field(default_factory=dict)  # The metrics of each partition's success.
    work: dict[str, int] = field(default_factory=dict)  # Units of each cost. Only in firedrill's logs.

    def total(self, group: str, metric: str) -> int:
        return sum(metrics[f"{group} Metrics"][metric] for metrics in self.tasks.values())

    @property
    def records(self) -> tuple[int, ...]:
        """What tells the stages of one query apart, whatever their ids."""
        return (
            self.total("Shuffle Read", "Total Records Read"),
            self.total("Input", "Records Read"),
            self.total("Shuffle Write", "Shuffle Records Written"),
            len(self.tasks),
        )

    @property
    def cpu_nanoseconds(self) -> list[int]:
        """Of each task, in order of partition."""
        return [
            m["Executor CPU Time"] + m["Executor Deserialize CPU Time"] for _, m in sorted(self.tasks.items())
        ]


@dataclass
class Query:
    """All that ran under one job description."""

    stages: list[Stage] = field(default_factory=list)
    milliseconds: int = 0


def read_queries(log: str) -> dict[str, Query]:
    queries: dict[str, Query] = {}
    executions: dict[int, Json] = {}
    query_of_stage: dict[int, Query] = {}
    stages: dict[int, Stage] = {}
    for event in map(json.loads, log.splitlines()):
        kind = event["Event"]
        if kind == f"{SQL_EVENT}Start":
            executions[event["executionId"]] = event
            queries.setdefault(event["description"], Query())
        elif kind == f"{SQL_EVENT}End":
            start = executions[event["executionId"]]
            if start["rootExecutionId"] == start["executionId"]:
                queries[start["description"]].milliseconds += event["time"] - start["time"]
        elif kind == "SparkListenerJobStart" and "spark.sql.execution.id" in event["Properties"]:
            start = executions[int(event["Properties"]["spark.sql.execution.id"])]
            query_of_stage |= dict.fromkeys(event["Stage IDs"], queries[start["description"]])
        elif kind == "SparkListenerTaskEnd" and event["Task End Reason"]["Reason"] == "Success":
            stage = stages.setdefault(event["Stage ID"], Stage())
            stage.tasks[event["Task Info"]["Partition ID"]] = event["Task Metrics"]
        elif kind == "SparkListenerStageCompleted":
            stage_id = event["Stage Info"]["Stage ID"]
            if stage_id in stages and stage_id in query_of_stage:
                stages[stage_id].work = event.get("Firedrill Work", {})
                query_of_stage[stage_id].stages.append(stages[stage_id])
    for query in queries.values():
        query.stages.sort(key=lambda stage: stage.records)
    return queries
