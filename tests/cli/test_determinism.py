"""Scenario, seed and version decide every byte of the record."""

import shutil

import pytest

RESTLESS = """\
data:
  /t: {rows: 3e6, files: 12, columns: {id: {sequence: 0}, key: {between: [1, 50]}, x: {between: [0.0, 1.0]}}}
scale: 100
events:
  - {at_stage: {id: 1, progress: 0.5}, kill_executor: 0}
program: |
  import datetime, random, time
  print({"apple", "pear", "plum", "fig", "lime"}, hash("apple"), random.random())
  t = spark.read.parquet("/t")
  print(t.withColumn("r", F.rand()).groupBy("key").agg(F.sum("x"), F.first("id"), F.max("r")).collect()[:3])
  noisy = F.udf(lambda id: f"{random.random()} {time.time()} {list({'a', 'b', 'c', str(id)})}")
  print(spark.range(0, 8, 1, 4).select(noisy("id"), F.current_timestamp()).collect())
  time.sleep(90)
  print(time.time(), datetime.datetime.now(), time.localtime())
  t.filter("key = 1").write.parquet("/out")
  print(spark.read.parquet("/out").select(F.input_file_name()).first())
  1 / 0
"""


@pytest.mark.parametrize(
    "text", [RESTLESS, "extends: stuck-at-199\nscale: 100_000\nexpect: []\n"], ids=["restless", "drill"]
)
def test_record_and_event_log_do_not_depend_on_the_host(scenario, firedrill, tmp_path_factory, text):
    here = scenario(text).folder
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    shutil.copy(here / "s.yaml", elsewhere / "s.yaml")

    def outputs(file, threads, cwd, **env):
        log = elsewhere / "events.jsonl"
        done = firedrill("run", file, "--json", "--threads", threads, "--event-log", log, cwd=cwd, env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout, log.read_text()

    first = outputs("s.yaml", "1", here, TZ="UTC")
    assert outputs("s.yaml", "7", elsewhere, TZ="Asia/Kolkata", LC_ALL="C", PYTHONHASHSEED="5") == first
    assert outputs(here / "s.yaml", "2", "/", TZ="America/Lima") == first


def test_another_seed_gives_another_run(scenario):
    restless = scenario(RESTLESS)
    first, second = (restless.attempt("--seed", seed) for seed in ("1", "2"))
    assert first["error"]["type"] == "ZeroDivisionError"
    for line in range(3):  # Python's own randomness, the data's, and that of a UDF.
        assert first["stdout"].splitlines()[line] != second["stdout"].splitlines()[line]
