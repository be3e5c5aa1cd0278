"""Findings on simulated runs: what they tell apart, and what they name."""

import pytest

CHAIN = """
    jobs:
      nightly:
        schedule: {quartz_cron_expression: "0 0 3 * * ?", timezone_id: UTC}
        tasks:
          - {task_key: extract, takes: 10m}
          - {task_key: rates, takes: 5m}
    until: 12d
    events:
"""
SCAN = """
    scale: 10_000
    cluster: {num_workers: 4}
    data:
      s3://a/rows/: {rows: 200e6, files: 64, columns: {k: {between: [1, 1e6]}, note: {length: 100}}}
    program: |
      spark.read.parquet("s3://a/rows/").repartition(64, "k").write.parquet("s3://a/out/")
    events:
"""


def causes(record):
    return [finding["cause"] for finding in record["findings"]]


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("{at: 1d, kill_executor: 0}", []),
        ("{slow_node: {executor: 1, factor: 8}}", ["slow_node"]),
        ("{hot_key: {data: s3://a/rows/, column: k, value: 7, rows: 80e6}}", ["data_skew"]),
        ("{at_stage: {id: 1, progress: 0.5}, kill_executor: 1}", ["unstable"]),
        ("{at_stage: {id: 1, progress: 0.5}, partition_network: {executor: 1, for: 10m}}", ["network"]),
        ("{malformed_file: {data: s3://a/rows/, file: 3}}", ["bad_data"]),
    ],
)
def test_each_fault_in_a_stage_has_its_own_cause(scenario, event, expected):
    assert causes(scenario(f"{SCAN}      - {event}").record()) == expected


def test_skew_names_the_hot_key_and_its_share(scenario):
    skewed = scenario(SCAN + "      - hot_key: {data: s3://a/rows/, column: k, value: null, rows: 80e6}")
    (finding,) = skewed.record()["findings"]
    assert "k IS NULL: 80,000,000 rows, 40% of the shuffle" in finding["evidence"]
    assert any("More nodes" in fix for fix in finding["false_fixes"])
    assert skewed.record("--no-findings")["findings"] == []


def test_one_flaky_task_is_named(scenario):
    record = scenario(
        CHAIN + "      - flaky: {task: extract, probability: 0.4, error: connection reset}"
    ).record()
    assert causes(record) == ["unstable"]
    assert record["findings"][0]["place"]["task"] == "extract"


def test_a_run_in_which_every_task_fails_points_at_the_platform(scenario):
    outage = """\
      - {at: 3d, flaky: {job: nightly, probability: 1, error: connection refused}}
      - {at: 4d, flaky: {job: nightly, probability: 0}}
    """
    (finding,) = scenario(CHAIN + outage).record()["findings"]
    assert finding["cause"] == "network"
    assert "All 2 tasks that started failed" in finding["evidence"]


def test_a_repaired_failure_is_still_explained(scenario):
    broken = scenario("program: print(totl)")
    fix = "edit_job: {job: main, tasks: [{task_key: main, program: print(1)}]}"
    record = broken.record("--then", fix, "--then", "repair: main")
    assert record["runs"][0]["result"] == "SUCCESS"
    assert causes(record) == ["code_error"]
    assert "A repair then succeeded" in record["findings"][0]["evidence"]


@pytest.mark.parametrize("program", ["import pandsa", "F.summ('a')"])
def test_a_misspelling_is_no_library_conflict(scenario, program):
    assert causes(scenario(f"program: {program}").record()) == ["code_error"]


@pytest.mark.parametrize(
    ("edit", "cause", "evidence"),
    [
        ("{edit_job: {tasks: [{task_key: extract, timeout_seconds: 60}]}}", "code_error", "never succeeded"),
        (
            "{at: 11d, edit_job: {tasks: [{task_key: extract, timeout_seconds: 60}]}}",
            "invalid_config",
            "success took 10m",
        ),
        (
            "{at: 11d, edit_job: {tasks: [{task_key: extract, takes: 2h, timeout_seconds: 3600}]}}",
            "sudden_slowdown",
            "success took 10m",
        ),
    ],
)
def test_a_timeout_is_a_slowdown_only_against_a_faster_success(scenario, edit, cause, evidence):
    record = scenario(f"{CHAIN}      - {edit}").record()
    assert causes(record) == [cause]
    assert evidence in record["findings"][0]["evidence"]
