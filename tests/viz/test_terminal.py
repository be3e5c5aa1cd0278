"""The terminal report."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

HISTORY = """
    jobs:
      nightly:
        tasks:
          - {task_key: extract, takes: 30m}
          - task_key: load
            depends_on: [{task_key: extract}]
            program: spark.range(0, 100, 1, 4).groupBy(F.col("id") % 3).count().collect()
          - {task_key: publish, depends_on: [{task_key: load}], takes: 1m}
    events:
      - {at: 0h, run: nightly}
      - {at: 3h, run: nightly}
      - {at: 6h, run: nightly}
      - {at: 8h, edit_job: {job: nightly, tasks: [{task_key: extract, takes: 95m}]}}
      - {at: 9h, run: nightly}
      - {at: 11h, edit_job: {job: nightly, tasks: [{task_key: load, program: "1 / 0"}]}}
      - {at: 12h, run: nightly}
"""


def on_terminal(firedrill, columns, *arguments, **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", **env}
    with subprocess.Popen([firedrill.path, *arguments], cwd=firedrill.folder, env=env, stdout=theirs):
        os.close(theirs)
        output = b""
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError, match="Input/output"):  # noqa: PT012
            while chunk := screen.read(65536):
                output += chunk
    return output.decode()


def test_history_has_trend_matrix_and_graph(scenario):
    report = scenario(HISTORY).run("--no-findings").stdout
    assert re.match(r"FAILED after .* \(run 5 of 5, nightly\): load, ZeroDivisionError at \S+:1\n", report)
    assert re.search(r"  4 .*SUCCESS .*█ +SLOW 3\.\dx", report)
    assert re.search(r"load +✓ ✓ ✓ ✓ ✗\n +publish +✓ ✓ ✓ ✓ ·\n", report)
    assert re.search(r"└ ✗ load +FAILED .* ← BLOCKER\n +└ · publish +UPSTREAM_FAILED", report)
    assert report.endswith("--then 'repair: nightly'\n")


def test_drilling_down(scenario):
    history = scenario(HISTORY)
    assert "never started. The run is blocked by load" in history.run("--run", 5, "--task", "publish").stdout
    stage = history.run("--run", 2, "--stage", 0).stdout
    assert re.search(
        r"Stage 0: .*4 tasks.*min +p25 +median +p75 +max.*executor 0 .*Slowest tasks", stage, re.DOTALL
    )
    assert re.search(
        r"Task 3\n +stage median +attempt 0", history.run("--run", 2, "--stage", 0, "--task", 3).stdout
    )


@pytest.mark.parametrize(
    ("option", "value", "advice"),
    [("--run", 2, "numbered from 1 to 1"), ("--task", "mian", "one of: main"), ("--stage", 7, "one of: 0")],
)
def test_selecting_what_is_not_there(scenario, option, value, advice):
    assert advice in scenario("program: spark.range(5).collect()").rejection(option, value)


def test_colour_and_width_follow_the_terminal(scenario, firedrill):
    piped = scenario(f"""
        title: {"長い題名" * 20}
        program: |
          print("x" * 200)
          spark.range(0, 100, 1, 4).selectExpr("1 / (id - 70)").collect()
    """).run()
    assert "\x1b" not in piped.stdout
    assert "x" * 200 in piped.stdout
    assert "\x1b[31mFAILED\x1b[0m" in on_terminal(firedrill, 120, "run", "s.yaml")
    narrow = on_terminal(firedrill, 50, "run", "s.yaml", NO_COLOR="1")
    assert "\x1b" not in narrow
    assert max(len(re.sub("[長い題名]", "..", line)) for line in narrow.splitlines()) <= 50
    assert re.search(r"median .*max\r", narrow)


def test_suggested_commands_keep_what_changed_the_run(scenario):
    report = (
        scenario("program: spark.range(5).collect()")
        .run("--seed", 3, "--conf", "a=b c", "--threads", 1)
        .stdout
    )
    assert "firedrill run s.yaml --conf 'a=b c' --seed 3 --stage 0\n" in report


def test_all_variants_side_by_side(scenario):
    both = scenario("program: pass\nvariants: {broken: {program: 1 / 0}}")
    assert re.search(r"\(as written\) +SUCCESS.*\n +broken +FAILED", both.run("--variant", "all").stdout)
    assert "need one variant" in both.rejection("--variant", "all", "--json")


def test_a_sql_command_is_an_action_however_its_text_was_made(scenario, firedrill):
    commands = scenario("""
        program: |
          statement = "/* first */ CREATE TEMP VIEW v AS SELECT 1 AS a"
          spark.sql(statement)
          frame = spark.sql("SELECT a FROM v")
    """)
    marks = r"2 +action +\|.*\n +3 +lazy +\|"
    assert re.search(marks, commands.run("--task", "main").stdout)
    firedrill.write("record.json", commands.run("--json").stdout)
    assert re.search(marks, firedrill("diagnose", "record.json", "--task", "main").stdout)


def test_variants_of_a_history_count_their_failed_runs(firedrill):
    table = firedrill("run", "retries", "--variant", "all").stdout
    assert re.search(r"\(as written\) +3 of 10 +SUCCESS.*\n +with-retries +0 of 10 +SUCCESS", table)


def test_a_task_that_is_computed_again_counts_once(scenario):
    lost = scenario("""
        program: spark.range(0, 6400, 1, 64).repartition(2).collect()
        events: [{at_stage: {id: 0, progress: 0.5}, kill_executor: 0}]
    """)
    assert re.search(r"64 of 64 tasks succeeded, \d+ of them again", lost.run("--stage", 0).stdout)
