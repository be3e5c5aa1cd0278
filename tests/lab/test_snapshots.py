"""`test` holds scenarios to their expectations and snapshots."""

import re
from xml.etree import ElementTree

COUNTING = "program: print(spark.range(10).count())\nvariants: {other: {program: print('other')}}\n"


def test_snapshot_is_written_only_on_request_and_then_holds(scenario):
    counting = scenario(COUNTING)
    snapshot = counting.folder / "s.snap"
    assert counting.test().returncode == 0
    assert not snapshot.exists()
    assert counting.test("--update").returncode == 0
    assert "> 10\n" in snapshot.read_text()
    snapshot.write_bytes(b"\xef\xbb\xbf" + snapshot.read_bytes().replace(b"\n", b"\r\n"))
    assert counting.test().stdout.endswith("2 passed, 0 failed\n")


def test_change_is_shown_as_a_diff(scenario):
    scenario(COUNTING).test("--update")
    done = scenario(COUNTING.replace("10", "11")).test()
    assert done.returncode == 1
    assert "- > 10\n" in done.stdout
    assert "+ > 11\n" in done.stdout
    assert done.stdout.endswith("1 passed, 1 failed\n")


def test_removed_variant_is_noticed(scenario):
    scenario(COUNTING).test("--update")
    assert "FAIL  s.yaml --variant other" in scenario(COUNTING.splitlines()[0]).test().stdout


def test_failed_run_passes_only_if_something_says_it_should_fail(scenario):
    assert scenario("program: 1 / 0\nexpect: [error.line = 1]").test().returncode == 0
    failing = scenario("program: 1 / 0")
    assert failing.run().returncode == 0
    assert failing.test().returncode == 1
    failing.test("--update")
    assert failing.test().returncode == 0


def test_update_does_not_excuse_an_expectation(scenario):
    assert scenario("program: print(1)\nexpect: [stdout = '']").test("--update").returncode == 1


def test_update_does_not_write_through_a_link(scenario):
    counting = scenario(COUNTING, {"notes.txt": "mine"})
    (counting.folder / "s.snap").symlink_to("notes.txt")
    assert counting.test("--update").returncode == 2
    assert (counting.folder / "notes.txt").read_text() == "mine"


def test_folder_is_searched_and_a_bad_file_does_not_hide_the_rest(scenario, firedrill):
    folder = scenario(COUNTING, {"deep/bad.yml": "progam: x"}).folder
    done = firedrill("test", ".", cwd=folder)
    assert done.returncode == 2
    assert "bad.yml:1:1" in done.stderr
    assert done.stdout.endswith("2 passed, 0 failed, 1 bad file\n")


def test_failure_names_the_first_stage_and_metric(scenario):
    text = "data: {t: {rows: 1000, files: 2, columns: {k: {sequence: 0}}}}\nprogram: {file: q.sql}"
    query = {"q.sql": "select count(k) > 0 from t"}
    scenario(text, query).test("--update")
    done = scenario(text.replace("1000", "1200"), query).test()
    assert re.search(r"first difference.*stage \d\.0, input_records total was 1000 and is 1200", done.stdout)


def test_changed_plan_and_changed_rows_are_shown(scenario):
    writing = "create table t using parquet as select id + 1 as k from range(9) where id > 2"
    scenario("program: {file: q.sql}", {"q.sql": writing}).test("--update")
    assert (
        "+ wrote " in scenario("program: {file: q.sql}", {"q.sql": writing.replace("1", "2")}).test().stdout
    )
    assert (
        "+ | Filter (id > 3)"
        in scenario("program: {file: q.sql}", {"q.sql": writing.replace("2", "3")}).test().stdout
    )


def test_filter_leaves_other_variants_alone(scenario):
    scenario(COUNTING).test("--update")
    changed = scenario(COUNTING.replace("10", "11").replace("'other'", "'new'"))
    assert changed.test("--update", "--variant", "other").stdout.endswith("1 passed, 0 failed\n")
    assert changed.test("-k", "other").returncode == 0
    assert "- > 10\n" in changed.test().stdout
    assert changed.test("-k", "nothing").returncode == 2


def test_junit_has_a_case_for_each_variant(scenario):
    stand_in = "jobs: {j: {tasks: [{task_key: a, takes: 1m}]}}\n"
    tested = scenario(stand_in + "variants: {'a<b': {expect: [run.duration < interval 1 second]}}")
    assert tested.test("--junit", "report.xml").returncode == 1
    cases = ElementTree.parse(tested.folder / "report.xml").findall("testsuite/testcase")
    assert [(case.get("name"), len(case.findall("failure"))) for case in cases] == [("s", 0), ("a<b", 1)]


def test_long_history_stays_short_and_still_notices_one_run(scenario):
    history = """
        until: 20d
        jobs:
          j:
            schedule: {quartz_cron_expression: "0 0 * * * ?", timezone_id: UTC}
            tasks: [{task_key: a, takes: 1m}]
        """
    scenario(history).test("--update")
    changed = scenario(history + "events: [{at: 240h30s, cancel: j}]")
    assert len((changed.folder / "s.snap").read_text().splitlines()) < 80
    assert "CANCELED" in changed.test().stdout
