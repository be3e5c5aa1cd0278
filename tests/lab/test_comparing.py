"""`diff` and `sweep` show what a change does."""

import csv
import json
from xml.etree import ElementTree

import pytest

JOIN = """
scale: 10_000
cluster: {spark_conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 8}}
data:
  s3://a.b/facts/: {rows: 2e7, files: 4, columns: {k: {between: [0, 99]}, note: {length: 30}}}
  dims: {rows: 100, columns: {k: {sequence: 0}}}
program: {file: q.sql}
variants:
  shuffled: {cluster: {spark_conf: {spark.sql.autoBroadcastJoinThreshold: -1}}}
"""
QUERY = {"q.sql": "select max(note) from parquet.`s3://a.b/facts/` join dims using (k)"}
HISTORY = """
jobs: {nightly: {tasks: [{task_key: load, takes: 5m}, {task_key: other, takes: 1m}]}}
events:
  - {at: 0s, run: nightly}
  - {at: 1h, run: nightly}
  - {at: 2h, edit_job: {job: nightly, tasks: [{task_key: load, takes: 20m}]}}
  - {at: 3h, run: nightly}
"""


def test_diff_shows_the_setting_the_plan_and_the_paired_stages(scenario, firedrill):
    join = scenario(JOIN, QUERY)
    firedrill.write("a.json", join.run("--json").stdout)
    firedrill.write("b.json", join.run("--json", "--variant", "shuffled").stdout)
    text = firedrill("diff", "a.json", "b.json").stdout
    for expected in [
        "+ spark.sql.autoBroadcastJoinThreshold = -1",
        "- BroadcastHashJoin",
        "+ SortMergeJoin",
        "cost",
    ]:
        assert expected in text
    saved = json.loads(firedrill("diff", "a.json", "b.json", "--json").stdout)
    assert saved["after"]["cost"] > saved["before"]["cost"] > 0
    # Both scans are paired, so no stage's input differs.
    assert not [
        f for stage in saved["tasks"][0]["stages"] for f in stage["figures"] if f["name"] == "input_records"
    ]
    assert "No task, plan or stage differs" in firedrill("diff", "a.json", "a.json").stdout


def test_diff_takes_an_event_log(scenario, firedrill):
    scenario(JOIN, QUERY).run("--event-log", "log")
    task = json.loads(firedrill("diff", "log", "s.yaml", "--json").stdout)["tasks"][0]
    assert task["plan"] == []
    assert all(stage["before"] == stage["after"] for stage in task["stages"])


def test_diff_of_one_history(scenario, firedrill):
    firedrill.write("h.json", scenario(HISTORY).run("--json").stdout)
    last = firedrill("diff", "h.json").stdout
    assert "Task load" in last
    assert "x4.0" in last
    assert "Task other" not in last
    assert "No task, plan or stage differs" in firedrill("diff", "h.json", "--runs", "1,2").stdout
    assert "its runs are 1 to 3" in firedrill("diff", "h.json", "--runs", "1,4").stderr


def test_sweep_tries_every_combination(scenario, firedrill):
    scenario(JOIN, QUERY)
    vary = [
        "--vary",
        "data.s3://a.b/facts/.rows=2e7,8e7",
        "--vary",
        "spark.sql.autoBroadcastJoinThreshold=10MB,-1",
    ]
    rows = list(
        csv.DictReader(firedrill("sweep", "s.yaml", *vary, "--csv", "--plot", "p.svg").stdout.splitlines())
    )
    shuffled = [int(row["shuffle_write_bytes"]) for row in rows]
    assert max(shuffled[0], shuffled[2]) < 1e6
    assert shuffled[3] == pytest.approx(4 * shuffled[1], rel=0.1)
    assert len(ElementTree.parse(firedrill.folder / "p.svg").findall("{*}rect")) == 1 + 2 * 4


def test_sweep_keeps_values_as_text(scenario, firedrill):
    scenario(HISTORY)
    done = firedrill("sweep", "s.yaml", "--vary", "title==1+1,<b>", "--csv", "--plot", "p.svg")
    assert [row[0] for row in csv.reader(done.stdout.splitlines())] == ["title", "'=1+1", "<b>"]
    assert "<b>" in [text.text for text in ElementTree.parse(firedrill.folder / "p.svg").findall("{*}text")]


def test_sweep_finds_a_task_by_key(scenario, firedrill):
    scenario(HISTORY)
    done = firedrill("sweep", "s.yaml", "--vary", "jobs.nightly.tasks.other.takes=1m,30m", "--json")
    assert [point["duration_ms"] // 60_000 for point in json.loads(done.stdout)["points"]] == [30, 90]


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        ("cluster.num_worker=1", "did you mean 'num_workers'"),
        ("seed", "KEY=A,B,C"),
        ("events.9.at=1s", "no item '9'"),
    ],
)
def test_sweep_refuses_a_bad_key(scenario, firedrill, vary, complaint):
    scenario(HISTORY)
    done = firedrill("sweep", "s.yaml", "--vary", vary)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
