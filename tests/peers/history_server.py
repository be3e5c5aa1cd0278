"""The real Spark History Server must open firedrill's event log and show the numbers of its record."""

import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spark_runs import PROGRAMS, Json, argument_parser, spark_environment, spark_home

LOOPBACK = "127.0.0.1"
STARTUP_SECONDS = 180
QUANTILES = ("min", "p25", "median", "p75", "max")
# The record's name for each metric, and its place in the server's task summary.
METRICS = {
    "duration_ms": "duration",
    "gc_ms": "jvmGcTime",
    "fetch_wait_ms": "shuffleReadMetrics.fetchWaitTime",
    "input_records": "inputMetrics.recordsRead",
    "input_bytes": "inputMetrics.bytesRead",
    "shuffle_read_records": "shuffleReadMetrics.readRecords",
    "shuffle_read_bytes": "shuffleReadMetrics.readBytes",
    "shuffle_write_records": "shuffleWriteMetrics.writeRecords",
    "shuffle_write_bytes": "shuffleWriteMetrics.writeBytes",
    "output_records": "outputMetrics.recordsWritten",
    "output_bytes": "outputMetrics.bytesWritten",
    "spill_memory_bytes": "memoryBytesSpilled",
    "spill_disk_bytes": "diskBytesSpilled",
    "peak_memory_bytes": "peakExecutionMemory",
}


def get(url: str) -> Any:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=STARTUP_SECONDS) as response:
        return json.load(response)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


@contextmanager
def history_server(spark: Path, logs: Path) -> Iterator[str]:
    """The REST address of the one application in `logs`."""
    port = free_port()
    options = f"-Dspark.history.fs.logDirectory={logs} -Dspark.history.ui.port={port}"
    command = [str(spark_home(spark) / "bin/spark-class"), "org.apache.spark.deploy.history.HistoryServer"]
    environment = spark_environment(spark) | {"SPARK_HISTORY_OPTS": options}
    applications = f"http://{LOOPBACK}:{port}/api/v1/applications"
    with tempfile.TemporaryFile("w+") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + STARTUP_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                time.sleep(1)
                try:
                    listed = get(f"{applications}?status=completed")
                except OSError:
                    continue
                if listed:
                    yield f"{applications}/{listed[0]['id']}"
                    return
            output.seek(0)
            raise SystemExit(f"The History Server did not list the application:\n{output.read()[-4000:]}")
        finally:
            server.terminate()
            server.wait()


def comparisons(attempt: Json, api: str) -> Iterator[tuple[str, Any, Any]]:
    """What is compared, with the record's value and the server's."""
    # A field that Spark's parser misses ends its replay silently, so the counts matter as much as the rest.
    jobs = {job["id"]: "FAILED" if job["failure"] else "SUCCEEDED" for job in attempt["jobs"]}
    yield "jobs", jobs, {job["jobId"]: job["status"] for job in get(f"{api}/jobs")}
    plans = {query["id"]: query["plan"] for query in attempt["queries"]}
    yield "plans", plans, {query["id"]: query["planDescription"] for query in get(f"{api}/sql")}
    alive = {str(executor["id"]): executor["removed_ms"] is None for executor in attempt["executors"]}
    yield "executors", alive, {each["id"]: each["isActive"] for each in get(f"{api}/allexecutors")}

    for stage in attempt["stages"]:
        name, url = (
            f"stage {stage['id']}.{stage['attempt']}",
            f"{api}/stages/{stage['id']}/{stage['attempt']}",
        )
        tasks = sorted((task["result"], task["duration_ms"]) for task in stage["tasks"])
        listed = get(f"{url}/taskList?length=100000")
        yield f"{name} tasks", tasks, sorted((task["status"], task.get("duration", 0)) for task in listed)
        results = {result for result, _ in tasks}
        if "SUCCESS" not in results:
            continue
        summary = get(f"{url}/taskSummary?quantiles=0,0.25,0.5,0.75,1")
        for metric, path in METRICS.items():
            # For this metric alone, the server lets failed and killed tasks into its quantiles.
            if metric == "duration_ms" and results != {"SUCCESS"}:
                continue
            theirs = summary
            for key in path.split("."):
                theirs = theirs[key]
            yield f"{name} {metric}", [stage["summary"][metric][quantile] for quantile in QUANTILES], theirs


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as logs:
        command = [
            options.firedrill,
            "run",
            PROGRAMS / "skewed_run.yaml",
            "--json",
            "--event-log",
            f"{logs}/run",
        ]
        record = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        attempt = record["runs"][0]["tasks"][0]["attempts"][0]
        with history_server(options.spark, Path(logs)) as api:
            compared = list(comparisons(attempt, api))
    differing = [entry for entry in compared if entry[1] != entry[2]]
    for what, ours, theirs in differing:
        print(f"{what}: the record has {ours}, the History Server {theirs}")
    agreed, stages = len(compared) - len(differing), len(attempt["stages"])
    print(f"{agreed} of {len(compared)} comparisons agree, over {stages} stage attempts.")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
