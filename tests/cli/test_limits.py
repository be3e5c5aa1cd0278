"""Each limit of docs/limits.md, from both sides, under a cap on memory and CPU time."""

import functools
import json
import resource
import subprocess
import textwrap

import pytest

PRELUDE = """
from functools import reduce
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.range(3)
def chain(count, step, start=df): return reduce(lambda value, _: step(value), range(count), start)
def sql(word, count, term): return word.join(term.format(i, i + 1) for i in range(count))
"""
MIB = 2**20


@functools.cache
def takes_a_cap(program):
    return b"__asan_init" not in program.read_bytes()  # The sanitizer reserves terabytes of addresses.


@pytest.fixture
def capped(firedrill):
    is_capped = takes_a_cap(firedrill.path)

    def cap():
        if is_capped:
            resource.setrlimit(resource.RLIMIT_AS, (2048 * MIB, 2048 * MIB))
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    def run(*arguments):
        command = [firedrill.path, *arguments, *([] if arguments[0] == "diagnose" else ["--threads", "2"])]
        return subprocess.run(
            command, cwd=firedrill.folder, capture_output=True, text=True, timeout=300, preexec_fn=cap
        )

    return run


@pytest.fixture
def evaluate(firedrill, capped):
    def run(expression):
        firedrill.write("p.py", f"{PRELUDE}print({expression})")
        return capped("submit", "p.py")

    return run


@pytest.fixture
def play(firedrill, capped):
    def run(text):
        firedrill.write("s.yaml", text)
        return capped("run", "s.yaml", "--json")

    return run


LONG = {
    "OR in SQL": ("df.where(sql(' or ', 3000, 'id = {1}')).count()", 2),
    "OR of columns": (
        "df.where(reduce(lambda a, b: a | b, [df.id == i + 1 for i in range(2100)])).count()",
        2,
    ),
    "AND of columns keeps its order": (
        "df.where(chain(1500, lambda c: c & (6 / df.id > 0), df.id != 0)).count()",
        2,
    ),
    "UNION ALL": ("spark.sql(sql(' union all ', 5990, 'select {0}')).count()", 5990),
    "UNION": ("spark.sql(sql(' union ', 1200, 'select {0} % 7')).count()", 7),
    "a deep expression under a deep plan": (
        "chain(5990, lambda d: d.withColumn('id', F.col('id') + 1),"
        " spark.range(1, 2).selectExpr(sql('+', 990, 'id') + ' id')).first().id",
        6980,
    ),
    "a DataFrame used many times": ("chain(10, lambda d: d.union(d)).count()", 3072),
    "withField": (
        "df.selectExpr('if(id = 0, null, named_struct(\"a\", struct(id))) s')"
        ".select(reduce(lambda c, i: c.withField(f'a.b{i}', F.lit(i)).withField(f'c{i}', F.lit(1)),"
        " range(50), F.col('s')).alias('s'))"
        ".select(F.sum(F.col('s.a.b49') + F.col('s.c0')), F.count('s')).first()[:]",
        (100, 2),
    ),
    "columns": ("len(chain(16, lambda d: d.select('*', '*')).columns)", 65536),
    "nested types": ("chain(1000, lambda d: d.select(F.array('id').alias('id'))).count()", 3),
    "the start of a vast range": ("len(spark.range(10**18).limit(5).collect())", 5),
    "partitions": ("spark.range(0, 10**7, 1, 2_000_000).first().id", 0),
}


@pytest.mark.parametrize(("expression", "value"), LONG.values(), ids=LONG)
def test_a_query_within_the_limits_works(evaluate, expression, value):
    run = evaluate(expression)
    assert (run.stdout, run.stderr) == (f"{value}\n", "")


STEPS = "100,000 steps in a query"
PARTITIONS = "2,000,000 partitions"
TOO_LONG = {
    "SQL text": ("spark.sql('select 1' + ',1' * 10**7)", "1,000,000 words and signs"),
    "parentheses": ("spark.sql('select ' + '(' * 10**5 + '1' + ')' * 10**5)", "nested more than 200 deep"),
    "operators": ("spark.sql('select 1' + '::int' * 10**5)", "more than 1000 operators"),
    "UNION": ("spark.sql(sql(' union all ', 10**5, 'select 1'))", "6,000 UNION"),
    "withColumn": ("chain(6000, lambda d: d.withColumn('id', F.lit(1)))", "6,000 transformations"),
    "doubled unions": ("chain(60, lambda d: d.union(d))", STEPS),
    "doubled joins": ("chain(60, lambda d: d.join(d, 'id'))", STEPS),
    "doubled subqueries": (
        "spark.sql('with t0 as (select 1), '"
        " + sql(',', 60, 't{1} as (select (table t{0}) + (table t{0}) a)') + ' table t60')",
        STEPS,
    ),
    "doubled expressions": (
        "df.select(chain(60, lambda c: c + c, df.id))",
        "1,000,000 parts in an expression",
    ),
    "doubling functions": (
        "df.selectExpr('nullif(' * 60 + 'id' + ', 1)' * 60)",
        "1,000,000 parts in an expression",
    ),
    "doubled columns": ("chain(60, lambda d: d.select('*', '*'))", "100,000 columns"),
    "doubled types": ("chain(60, lambda d: d.selectExpr('struct(id a, id b) id'))", "1,000,000 fields"),
    "nested types": ("chain(1100, lambda d: d.select(F.array('id').alias('id')))", "1,024 levels"),
    "range": ("spark.range(10**15).count()", "1,000,000,000,000 rows"),
    "sequence": ("spark.sql('select sequence(1, 2000000000)').first()", "200 million elements"),
    "slices": ("spark.range(0, 9, 1, 2_000_001).count()", PARTITIONS),
    "repartition": ("df.repartition(2 * 10**9).collect()", PARTITIONS),
    "parallelize": ("spark.sparkContext.parallelize([1], 2 * 10**9)", PARTITIONS),
    "cross join": (
        "(a := spark.range(0, 9, 1, 2**16)).crossJoin(a.hint('shuffle_replicate_nl')).count()",
        PARTITIONS,
    ),
    "recursive view": (
        "df.createTempView('v'), spark.sql('create or replace temp view v as table v')",
        "RECURSIVE_VIEW",
    ),
}


@pytest.mark.parametrize(("expression", "limit"), TOO_LONG.values(), ids=TOO_LONG)
def test_a_query_past_a_limit_is_refused_by_name(evaluate, expression, limit):
    run = evaluate(expression)
    assert run.returncode == 1
    assert limit in run.stderr and 'p.py", line 7' in run.stderr


@pytest.mark.parametrize(
    ("name", "command", "text", "limit"),
    [("s.yaml", "run", "program: pass\n#", 1), ("p.py", "submit", "#", 16), ("q.sql", "submit", "--", 16)],
)
def test_the_size_of_a_file(firedrill, capped, name, command, text, limit):
    firedrill.write(name, "").write_text(text.ljust(limit * MIB))
    assert capped(command, name).returncode == 0
    firedrill.write(name, "").write_text(text.ljust(limit * MIB + 1))
    run = capped(command, name)
    assert (run.returncode, run.stderr) == (2, f"{name}:1:1: the file is over the limit of {limit} MiB\n")


@pytest.mark.parametrize(
    ("name", "command", "limit"),
    [("s.snap", "test s.yaml", "16 MiB"), ("run.json", "diagnose run.json", "2 GiB")],
)
def test_a_vast_snapshot_or_record_is_not_read(firedrill, capped, name, command, limit):
    firedrill.write("s.yaml", "program: pass")
    with firedrill.write(name, "{\n").open("r+") as file:
        file.truncate(4096 * MIB)  # It takes no room.
    run = capped(*command.split())
    assert run.returncode == 2
    assert run.stderr.startswith(f"{name}:1:1: ") and f"over the limit of {limit}" in run.stderr


def job(task="takes: 1s", settings="", rest=""):
    return f"jobs: {{j: {{{settings} tasks: [{{task_key: t, {task}}}]}}}}\n{textwrap.dedent(rest)}"


def table(size, column="sequence: 1"):
    return f"program: pass\ndata: {{s3://a/b/: {{{size}, columns: {{a: {{{column}}}}}}}}}\n"


EACH_MINUTE = 'schedule: {quartz_cron_expression: "0 * * * * ?"},'
REFUSED = {
    "schedule": (job("program: pass", EACH_MINUTE, "until: 10001m"), "limit of 10000 runs"),
    "far schedule": (
        job("program: pass", EACH_MINUTE.replace("0", "*"), "until: 3650d"),
        "limit of 10000 runs",
    ),
    "every": (job(rest="until: 1d\nevents: [{every: 1s, run: j}]"), "limit of 10000 runs"),
    "every moment": (job(rest="until: 1d\nevents: [{every: 1ms, run: j}]"), "at least 1s"),
    "duration": (job("takes: 3651d"), "limit of 3650d"),
    "job that runs itself": (job("run_job_task: {job_id: '${resources.jobs.j.id}'}"), "cycle"),
    "workers": ("program: pass\ncluster: {num_workers: 1001}", "limit of 1000"),
    "existing rows": (table("rows: 200_000_001") + "scale: 1", "limit of 200000000"),
    "files": (table("rows: 1e7, files: 1_000_001"), "limit of 1000000"),
    "daily files": (table("per_day: {rows: 1e6, files: 1000}") + "until: 3650d", "limit of 1000000 files"),
    "added files": (
        table("rows: 9")
        + "until: 1d\nevents: [{every: 1s, add_files: {data: s3://a/b/, rows: 1e6, files: 1000}}]",
        "limit of 1000000 files",
    ),
    "string": (table("rows: 9", "type: string, length: 10001"), "limit of 10000"),
    "columns": (
        table("rows: 9", "sequence: 1" + "".join(f"}}, c{i}: {{sequence: 1" for i in range(1000))),
        "1000 columns",
    ),
}


@pytest.mark.parametrize(("text", "limit"), REFUSED.values(), ids=REFUSED)
def test_a_scenario_past_a_limit_is_refused_by_name(play, text, limit):
    run = play(text)
    assert run.returncode == 2
    assert run.stderr.startswith("s.yaml:") and limit in run.stderr


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("submit p.py --conf spark.task.maxFailures=1001", "limit of 1000"),
        ("submit p.py --conf spark.default.parallelism=2000001", "limit of 2000000"),
        ("explore s.yaml --seeds 1000001", "to 1000000"),
        (
            "sweep s.yaml" + "".join(f" --vary spark.k{i}=1,2" for i in range(10)),
            "limit of 1000 combinations",
        ),
    ],
)
def test_an_option_past_a_limit_is_refused_by_name(firedrill, capped, arguments, limit):
    firedrill.write("p.py", "")
    firedrill.write("s.yaml", "program: pass")
    run = capped(*arguments.split())
    assert run.returncode == 2
    assert limit in run.stderr


def test_files_that_include_each_other_are_read_once(firedrill, play):
    firedrill.write("a.yml", "include: [b.yml]\nresources:\n  " + job())
    firedrill.write("b.yml", "include: [a.yml]")
    assert len(json.loads(play("include: [a.yml]").stdout)["runs"]) == 1


def ending(run):
    """The attempts of each run, and the notices."""
    record = json.loads(run.stdout)
    attempts = [sum(len(task["attempts"]) for task in each["tasks"]) for each in record["runs"]]
    return attempts, " ".join(record["notices"])


def test_a_schedule_may_fill_the_limit_of_runs(play):
    assert ending(play(job(settings=EACH_MINUTE + "max_concurrent_runs: 0,", rest="until: 10000m"))) == (
        [0] * 10_000,
        "",
    )


def parallel(count, task):
    tasks = ", ".join(f"{{task_key: t{number}, {task}}}" for number in range(count))
    return f"jobs: {{j: {{tasks: [{tasks}]}}}}"


def test_all_tasks_of_the_largest_job_may_run_at_once(play):
    assert ending(play(parallel(1000, "takes: 1m"))) == ([1000], "")


def test_more_threads_than_the_host_allows_end_the_command(firedrill, play):
    if not takes_a_cap(firedrill.path):
        pytest.skip("it needs a cap on memory")
    run = play(parallel(1000, "takes: 1m, existing_cluster_id: default"))
    assert run.returncode == 1
    assert "cannot start another thread" in run.stderr


def test_a_schedule_that_is_paused_in_time_is_not_refused(play):
    pause = "edit_job: {job: j, schedule: {pause_status: PAUSED}}"
    assert ending(play(job(settings=EACH_MINUTE, rest=f"until: 365d\nevents: [{{at: 150s, {pause}}}]"))) == (
        [1] * 3,
        "",
    )


FAILS = "program: 1/0, max_retries: -1, min_retry_interval_millis: 3600000"


def test_endless_retries_of_the_same_failure_end(play):
    attempts, notices = ending(play(job(FAILS, rest="events: [{at: 3000d, cancel: j}]")))
    assert attempts == [50] and "t failed in the same way 50 times in a row" in notices


def test_endless_retries_wait_for_an_event_within_reach(play):
    assert ending(play(job(FAILS, rest="events: [{at: 3150m, cancel: j}]"))) == ([53], "")


def test_endless_retries_in_endless_runs_end(play):
    rest = "until: 3650d\nevents: [{flaky: {task: t, probability: 1}}]"
    attempts, notices = ending(play(job("takes: 1s, max_retries: -1", "continuous: {},", rest)))
    assert attempts[:21] == [1001] * 20 + [1]
    assert "retried 1000 times" in notices and "retried 20000 times in all" in notices
    assert len(attempts) <= 100 and "far over the limit of 10000 runs" in notices


def test_an_event_that_repeats_without_until_ends(play):
    _, notices = ending(
        play(job("takes: 3650d", rest="events: [{every: 1s, flaky: {task: t, probability: 0}}]"))
    )
    assert "repeated 100000 times" in notices


def test_the_clock_stops_at_its_end(play):
    _, notices = ending(play("program: |\n  import time\n  for _ in range(11): time.sleep(9e8)"))
    assert "limit of 292 years" in notices
