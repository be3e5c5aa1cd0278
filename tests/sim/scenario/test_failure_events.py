"""Faults of the cluster show in the record as they would in Spark, and never change the answer."""

import pytest

JOB = """\
scale: 10_000
cluster:
  num_workers: 3
  spark_conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 48}
data:
  /t: {rows: 200e6, files: 48, columns: {id: {sequence: 0}, note: {length: 100}}}
program: |
  spark.read.schema("id long, note string").parquet("/t").repartition("id").write.parquet("/out")
  print(spark.read.parquet("/out").agg(F.count("*"), F.sum("id")).first())
"""
MID_MAP = "at_stage: {id: 0, progress: 0.5}"
MID_REDUCE = "at_stage: {id: 1, progress: 0.3}"


@pytest.fixture
def healthy(scenario):
    return scenario(JOB).attempt()


def with_event(scenario, event, *options):
    return scenario(f"{JOB}events: [{{{event}}}]\n").attempt(*options)


def failures(attempt):
    return " ".join(task["failure"] or "" for stage in attempt["stages"] for task in stage["tasks"])


def test_killed_executor_loses_its_tasks_and_their_output(scenario, healthy):
    attempt = with_event(scenario, f"{MID_MAP}, kill_executor: 1")
    assert attempt["stdout"] == healthy["stdout"]
    assert "ExecutorLostFailure" in failures(attempt)
    assert attempt["executors"][1]["removed_ms"] is not None
    assert sum(task["result"] == "SUCCESS" for task in attempt["stages"][0]["tasks"]) > len(
        healthy["stages"][0]["tasks"]
    )


def test_lost_node_makes_the_map_stage_run_again(scenario, healthy):
    attempt = with_event(scenario, f"{MID_REDUCE}, lose_node: 2")
    assert attempt["stdout"] == healthy["stdout"]
    assert (0, 1) in [(stage["id"], stage["attempt"]) for stage in attempt["stages"]]


def test_slow_node_slows_its_own_tasks_and_speculation_works_round_it(scenario):
    event = "slow_node: {executor: 1, factor: 30}"
    slow = with_event(scenario, event)["stages"][0]
    longest = [max(task["duration_ms"] for task in slow["tasks"] if task["executor"] == e) for e in range(3)]
    assert longest[1] > 5 * max(longest[0], longest[2])
    speculating = with_event(scenario, event, "--conf", "spark.speculation=true")["stages"][0]
    assert any(task["speculative"] for task in speculating["tasks"])
    assert speculating["duration_ms"] < slow["duration_ms"]


def test_full_disk_fails_the_tasks_that_write_to_it(scenario):
    attempt = with_event(scenario, "fill_disk: {executor: 0, leave: 1GB}")
    assert "No space left on device" in failures(attempt)
    assert {task["executor"] for task in attempt["stages"][0]["tasks"] if task["result"] == "FAILED"} == {0}


@pytest.mark.parametrize(("lasts", "is_lost"), [("10s", False), ("10m", True)])
def test_only_a_long_partition_costs_the_executor(scenario, healthy, lasts, is_lost):
    attempt = with_event(scenario, f"{MID_MAP}, partition_network: {{executor: 2, for: {lasts}}}")
    assert attempt["stdout"] == healthy["stdout"]
    assert ("heartbeat" in (attempt["executors"][2]["removal_reason"] or "").lower()) == is_lost


def test_event_without_a_target_is_noticed(scenario):
    record = scenario(f"{JOB}events: [{{{MID_MAP}, kill_executor: 9}}]\n").record()
    assert record["runs"][0]["result"] == "SUCCESS"
    assert any("9" in notice for notice in record["notices"])
