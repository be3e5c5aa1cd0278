"""Symptoms that must come out of the model when a whole program runs."""

import json

import pytest

NOTES = """\
scale: 10_000
node_types: {small: {cores: 4, memory: 4GiB}}
cluster: {node_type_id: small, driver_node_type_id: small}
data:
  /t: {rows: 100e6, files: 16, columns: {id: {sequence: 0}, key: {between: [0, 9999]}, note: {length: 100}}}
program: |
  t = spark.read.parquet("/t")
"""
HOT_KEY = "events: [{hot_key: {data: /t, column: key, value: 0, rows: 60e6}}]\n"


def tasks_of(attempt):
    return [task for stage in attempt["stages"] for task in stage["tasks"]]


def test_collect_meets_the_result_limit_and_without_it_the_drivers_heap(scenario):
    collect = scenario(NOTES + "  t.collect()\n")
    assert "is bigger than spark.driver.maxResultSize (1024.0 MiB)" in collect.attempt()["error"]["message"]

    record = collect.record("--conf", "spark.driver.maxResultSize=0")
    error = record["runs"][0]["tasks"][0]["attempts"][0]["error"]
    assert ("OutOfMemoryError" in error["message"], error["line"]) == (True, 2)
    assert "DRIVER_NOT_RESPONDING" in [event["type"] for event in record["clusters"][0]["events"]]


def test_only_the_hot_keys_task_spills(scenario):
    program = NOTES + '  t.repartition(200, "key").sortWithinPartitions("id").write.parquet("/out")\n'
    spilled = [task for task in tasks_of(scenario(program + HOT_KEY).attempt()) if task["spill_disk_bytes"]]
    assert [task["shuffle_read_records"] >= 60e6 for task in spilled] == [True]
    assert not any(task["spill_disk_bytes"] for task in tasks_of(scenario(program).attempt()))


def test_a_huge_group_kills_one_executor_after_another(scenario):
    program = NOTES + '  t.groupBy("key").agg(F.collect_list("note")).write.parquet("/out")\n'
    assert scenario(program).attempt()["error"] is None
    # Without a shuffle service each death also loses map output, and fetch failures end the job first.
    attempt = scenario(program + HOT_KEY).attempt("--conf", "spark.shuffle.service.enabled=true")
    assert "ExecutorLostFailure" in attempt["error"]["message"]
    assert sum("code 52" in (each["removal_reason"] or "") for each in attempt["executors"]) >= 4


@pytest.mark.parametrize("threads", [1, 4])
def test_a_file_deleted_while_a_task_runs_is_missed_when_the_task_reaches_it(scenario, threads):
    # One task reads all the files, and has been computed before the deletion.
    story = scenario("""
        cluster: {spark_conf: {spark.sql.files.minPartitionNum: 1, spark.sql.files.ignoreMissingFiles: true}}
        data: {/t: {rows: 1000, files: 20, columns: {id: {sequence: 0}}}}
        program: print(len(spark.read.schema("id long").parquet("/t").collect()))
        events:
          - {at: 145500ms, delete_file: {data: /t, file: 19}}
          - {at: 145500ms, delete_file: {data: /t, file: 18}}
    """)
    attempt = story.attempt("--threads", threads)
    (task,) = tasks_of(attempt)
    assert task["start_ms"] < 145_500 < task["start_ms"] + task["duration_ms"]
    assert (attempt["stdout"], task["input_records"]) == ("900\n", 900)


def test_absurd_work_stops_the_clock_and_nothing_else(scenario):
    story = scenario("""
        scale: 100_000_000
        data: {/t: {rows: 1e10, files: 2, columns: {id: {sequence: 0}}}}
        cluster: {spark_conf: {spark.sql.files.maxPartitionBytes: 100g}}
        program: |
          t = spark.read.parquet("/t")
          print(t.crossJoin(t.toDF("b")).crossJoin(t.toDF("c")).count())
    """)
    attempt = story.attempt()
    assert attempt["duration_ms"] > 365 * 24 * 3600 * 1000
    assert attempt["stdout"] == "1000000\n"


def test_a_setting_that_is_not_modelled_is_named_once(scenario):
    story = scenario("""
        cluster: {spark_conf: {spark.serializer: kryo, spark.speculation: true}}
        program: |
          spark.conf.set("spark.sql.codegen.wholeStage", False)
          spark.conf.set("my.own.parameter", 1)
          spark.range(3).count(), spark.range(3).count()
    """)
    named = [notice.split()[0] for notice in story.record()["notices"]]
    assert named == ["spark.serializer", "spark.sql.codegen.wholeStage"]


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("spark.executor.memory: 100m", "below Spark's least"),
        ("spark.executor.memory: 1t", "a m5d.xlarge node has only 16.0 GiB"),
        ("spark.executor.cores: 5", "a m5d.xlarge node has only 4"),
        ("spark.task.cpus: 5", "more than an executor's 4 cores"),
        ("spark.memory.fraction: 1.5", "between 0 and 1"),
        ("spark.network.timeout: 5s", "longer than spark.executor.heartbeatInterval"),
    ],
)
def test_settings_with_which_spark_would_not_start_fail_the_cluster(scenario, setting, complaint):
    (cluster,) = scenario(f"cluster: {{spark_conf: {{{setting}}}}}\nprogram: pass\n").record()["clusters"]
    assert cluster["termination_code"] == "SPARK_STARTUP_FAILURE"
    assert complaint in cluster["termination_message"]


def test_smaller_executors_share_a_node(scenario):
    story = scenario("""
        cluster: {spark_conf: {spark.executor.cores: 2, spark.executor.memory: 4g}}
        program: print(spark.sparkContext.defaultParallelism)
    """)
    attempt = story.attempt()
    assert [(each["node"], each["cores"]) for each in attempt["executors"]] == [
        (0, 2),
        (0, 2),
        (1, 2),
        (1, 2),
    ]
    assert attempt["stdout"] == "8\n"


def test_a_second_session_has_its_own_master_and_continues_the_log(firedrill):
    output = firedrill.prints(
        """
        print(spark.range(100).repartition(3).count())
        spark.stop()
        spark = SparkSession.builder.master("local[2]").getOrCreate()
        print(spark.sparkContext.defaultParallelism, spark.range(7).repartition(3).count())
        """,
        "--event-log",
        "log",
    )
    assert output == "100\n2 7\n"
    events = [json.loads(line) for line in (firedrill.folder / "log").read_text().splitlines()]
    ids = [event["Task Info"]["Task ID"] for event in events if event["Event"] == "SparkListenerTaskEnd"]
    assert sorted(ids) == list(range(len(ids)))


def test_the_event_log_begins_everything_before_it_ends_it(scenario):
    story = scenario(
        NOTES + '  t.repartition(40, "key").write.parquet("/out")\n'
        '  t.where("false").collect()\n'
        "events: [{at_stage: {id: 3, progress: 0.3}, kill_executor: 0}]\n"
    )
    assert story.run("--event-log", "log").returncode == 0
    events = [json.loads(line) for line in (story.folder / "log").read_text().splitlines()]
    spans = {
        ("JobStart", "JobEnd"): lambda event: event["Job ID"],
        ("TaskStart", "TaskEnd"): lambda event: event["Task Info"]["Task ID"],
        ("SQLExecutionStart", "SQLExecutionEnd"): lambda event: event["executionId"],
        ("StageSubmitted", "StageCompleted"): lambda event: tuple(event["Stage Info"].values())[:2],
    }
    for (begin, end), key in spans.items():
        running = set()
        for event in events:
            if event["Event"].endswith(begin):
                running.add(key(event))
            elif event["Event"].endswith(end):
                running.remove(key(event))
        assert not running
    assert "FetchFailed" in [event.get("Task End Reason", {}).get("Reason") for event in events]


def test_a_lost_cache_is_built_again_from_a_shuffle_that_was_lost_with_it(scenario):
    story = scenario("""
        cluster: {num_workers: 1}
        program: |
          totals = spark.range(1000).groupBy(F.col("id") % 10).count().orderBy("count").cache()
          print(totals.count())
          print(totals.agg(F.sum("count")).first()[0])
        events: [{after_line: 2, kill_executor: 0}]
    """)
    attempt = story.attempt()
    assert attempt["stdout"] == "10\n1000\n"
    assert sum(stage["operators"][0] == "Range" for stage in attempt["stages"]) == 2
