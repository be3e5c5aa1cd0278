"""`expect` lines are SQL over the record."""

import json

PROGRAM = "program: print(spark.range(0, 1000, 1, 4).count())\n"


def verdicts(scenario, lines):
    record = json.loads(scenario(f"{PROGRAM}expect: {json.dumps(lines)}").run("--json").stdout)
    return {expectation["text"]: expectation["holds"] for expectation in record["expectations"]}


def test_names_that_expect_sees(scenario):
    lines = [
        "run.result = 'SUCCESS' and size(runs) = 1 and runs[0].job = 'main'",
        "run.duration = run.duration_ms * interval 1 millisecond",
        "tasks.main.attempts[0].stdout = stdout and stdout = '1000\\n'",
        "error is null and error.line is null and size(findings) = 0",
        "not array_contains(findings.cause, 'data_skew')",
        "stages[0].input_records.total = 1000 and stages[0].summary.input_records.max = 250",
        "slowest_stage.elapsed = array_max(stages.elapsed)",
        "slowest_stage.duration.max <= slowest_stage.elapsed",
        "exists(calls, c -> c.name = 'count' and size(c.jobs) > 0)",
        "(select count(*) from range(4)) = size(stages[0].tasks)",
    ]
    assert verdicts(scenario, lines) == dict.fromkeys(lines, True)


def test_null_and_errors_fail(scenario):
    lines = ["null", "error.line = 1", "stages[99].id = 0", "false"]
    assert verdicts(scenario, lines) == dict.fromkeys(lines, False)


def test_failure_prints_the_values_compared(scenario):
    done = scenario(
        PROGRAM + "expect:\n  - stages[0].input_records.max > 2 * size(stages) * 100 or error.line = 1"
    ).run()
    assert done.returncode == 1
    assert "NOT AS EXPECTED: 1 of 1" in done.stdout
    for value in "stages[0].input_records.max is 250", "2 * size(stages) * 100 is 400", "error.line is NULL":
        assert value in done.stdout


def test_run_without_stages(scenario):
    assert (
        scenario("program: 1 / 0\nexpect: [slowest_stage is null and error.line = 1]").run().returncode == 0
    )
