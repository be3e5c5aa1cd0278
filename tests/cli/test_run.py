"""The report of `run`, and the commands around it."""

import json
import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def test_report_tells_the_story_of_a_failure(firedrill):
    done = firedrill("run", "filter-on-a-cast")
    assert done.returncode == 0
    assert re.match(r"FAILED after .*\[CAST_INVALID_INPUT\] at main.py:4\nAs expected", done.stdout)
    assert re.search(r"2  lazy, at fault +\| counted = ", done.stdout)
    assert re.search(r"4  action: job \d+, FAILED +\| print", done.stdout)
    assert "recorded on line 2" in done.stdout
    assert "firedrill run filter-on-a-cast --variant ansi-off" in done.stdout.split("Try next")[1]


def test_scaled_results_are_marked(scenario):
    text = """
        data: {/t: {rows: 200_000, columns: {id: {sequence: 0}}}}
        program: print(spark.read.parquet("/t").count())
    """
    assert re.search(r"  200\n  \(Scaled: .* 1,000\.", scenario(text).run("--scale", "1e3").stdout)
    assert "Scaled" not in scenario(text).run().stdout


def test_users_text_stays_text(scenario):
    text = r"""
        title: "\e]0;title\a"
        program: |
          print("\x1b[2J \x9b31m \r \u202e")
          raise ValueError("\x1b[31m")
        variants: {"a b; $(c)": {}}
    """
    report = scenario(text).run().stdout
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", report)
    assert r"\x1b[2J \x9b31m \x0d \u202e" in report
    assert "--variant 'a b; $(c)'" in report


@pytest.mark.parametrize(
    ("name", "source"), [("fix.py", "spark.range(3, 4).show()"), ("fix.sql", "SELECT 3 AS id;")]
)
def test_program_option_replaces_the_program(scenario, name, source):
    assert "|3|" in scenario("program: 1 / 0", {name: source}).output("--program", name).replace(" ", "")


def test_program_from_a_file_is_named_without_its_folder(scenario):
    error = scenario("program: {file: src/job.py}", {"src/job.py": "pass\n1 / 0"}).attempt()["error"]
    assert (error["file"], error["line"]) == ("job.py", 2)


def test_event_log_has_the_records_tasks(scenario):
    counting = scenario("program: spark.range(0, 100, 1, 5).count()")
    stages = counting.attempt("--event-log", "log")["stages"]
    events = [json.loads(line)["Event"] for line in (counting.folder / "log").read_text().splitlines()]
    assert events.count("SparkListenerTaskEnd") == sum(len(stage["tasks"]) for stage in stages) == 6


def test_list_names_every_drill(firedrill):
    listed = re.findall(r"^  (\S+) +\S", firedrill("list").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(path.stem for path in (PROJECT / "scenarios").rglob("*.yaml"))


def test_functions_page_is_current(firedrill):
    page = (PROJECT / "docs/functions.md").read_text()
    assert firedrill("functions").stdout == page, "run: build/firedrill functions > docs/functions.md"


def test_version(firedrill):
    assert re.fullmatch(r"firedrill \d+\.\d+\.\d+\n", firedrill("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "Usage|USAGE|OPTIONS"),
        (["run"], "scenario is required"),
        (["run", "bad-kast"], "did you mean 'bad-cast'"),
        (["run", "bad-cast", "--scale", "0"], "--scale '0'"),
        (["run", "bad-cast", "--conf", "a"], "KEY=VALUE"),
        (["run", "bad-cast", "--conf", "spark.sql.shuffle.partitions=many"], "spark.sql.shuffle.partitions"),
        (["run", "bad-cast", "--program", "absent.py"], "absent.py: no such file"),
        (["run", "bad-cast", "--python", "./absent"], "there is no file ./absent"),
        (["submit", "absent.py"], "absent.py: no such file"),
    ],
)
def test_bad_usage(firedrill, arguments, advice):
    done = firedrill(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(advice, done.stderr)
