import pytest

A = "{task_key: a, takes: 1s}"
CRON = "tasks: [" + A + "], schedule: {quartz_cron_expression: %s}"


def after(name):
    return f"takes: 1s, depends_on: [{{task_key: {name}}}]"


# A job's keys, with ^ where the error points, and a part of its message.
CASES = [
    ("tasks: ^[]", "at least one task"),
    ("tasks: [{task_key: a, takes: 1s, ^max_retrys: 1}]", "did you mean 'max_retries'?"),
    (f"tasks: [{A}, {{task_key: ^a, takes: 1s}}]", "duplicate task_key 'a'"),
    (f"tasks: [{{task_key: b, {after('^c')}}}]", "no task 'c'"),
    (
        f"tasks: [{{task_key: a, {after('b').replace('[', '^[')}}}, {{task_key: b, {after('a')}}}]",
        "a -> b -> a",
    ),
    (f"tasks: [{A}, {{task_key: b, {after('a, outcome: ^true')}}}]", "not a condition task"),
    ("tasks: [^{task_key: a}]", "has nothing to do"),
    ("tasks: [{task_key: ^a/b, takes: 1s}]", "letters, digits"),
    ("tasks: [{task_key: a, takes: 1s, run_if: ^all_done}]", "did you mean 'ALL_DONE'?"),
    ("tasks: [{task_key: a, takes: 1s, job_cluster_key: ^big}]", "no 'big' under the job's 'job_clusters'"),
    ("tasks: [{task_key: a, ^dbt_task: {}}]", "the dbt_task of task 'a' cannot be run"),
    ("tasks: [{task_key: a, spark_python_task: {python_file: ^gone.py}}]", "no file 'gone.py'"),
    (
        "tasks: [{task_key: a, for_each_task: {inputs: ^'1, 2', task: {task_key: b, takes: 1s}}}]",
        "a JSON array",
    ),
    ("tasks: [{task_key: a, run_job_task: {job_id: ^7}}]", "no job '7'"),
    (CRON % "^'0 2 * * *'", "6 or 7 fields"),
    (CRON % "^'0 0 2 * * *'", "write ?"),
    (CRON % "^'0 0 24 * * ?'", "the hour is '24'"),
    (CRON % "'0 0 2 * * ?', timezone_id: ^Mars", "a time zone"),
    ((CRON % "'0 0 2 * * ?'").replace("schedule: ", "schedule: ^"), "'until'"),
]


@pytest.mark.parametrize(("keys", "message"), CASES)
def test_an_error_names_the_place(scenario, keys, message):
    text = f"jobs: {{j: {{{keys}}}}}" + ("" if message == "'until'" else "\nuntil: 1d")
    error = scenario(text.replace("^", "")).rejection()
    assert error.startswith(f"s.yaml:1:{text.index('^') + 1}: ") and message in error, error


def test_limits_and_cycles_of_jobs(scenario):
    tasks = ", ".join(f"{{task_key: t{number}, takes: 1s}}" for number in range(1001))
    assert "limit of 1000 tasks" in scenario(f"jobs: {{j: {{tasks: [{tasks}]}}}}").rejection()
    assert "j -> j" in scenario("jobs: {j: {tasks: [{task_key: a, run_job_task: {job_id: j}}]}}").rejection()
    two = f"jobs: {{j: &j {{tasks: [{A}]}}, k: *j}}\nevents: [{{flaky: {{task: a, probability: 1}}}}]"
    assert "needs 'job'; use one of j, k" in scenario(two).rejection()
