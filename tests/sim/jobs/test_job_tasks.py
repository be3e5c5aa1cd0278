import json

NOTEBOOK = """
    # Databricks notebook source
    # MAGIC %md
    # MAGIC # Totals, with "quotes

    # COMMAND ----------

    # MAGIC %run ../shared/setup

    # COMMAND ----------

    # DBTITLE 1,Count
    # MAGIC %sql
    # MAGIC create temp view few as select * from range(10);
    # MAGIC select count(*) as n from few where id < :limit

    # COMMAND ----------

    print(twice(_sqldf.first().n), dbutils.widgets.get("unit"))
    twice(None)
"""
SETUP = """
    # Databricks notebook source
    dbutils.widgets.text("unit", "rows")
    dbutils.widgets.text("limit", "1")
    def twice(number):
        return 2 * number
"""


def last_attempts(record, run=0):
    return {
        task["task_key"]: task["attempts"][-1] for task in record["runs"][run]["tasks"] if task["attempts"]
    }


def notebook_attempt(scenario, files, path="book"):
    task = f"{{task_key: t, notebook_task: {{notebook_path: {path}, base_parameters: {{limit: 3}}}}}}"
    return scenario(f"jobs: {{j: {{tasks: [{task}]}}}}", files).attempt()


def test_a_notebook_in_source_format(scenario):
    attempt = notebook_attempt(scenario, {"src/book.py": NOTEBOOK, "shared/setup.py": SETUP}, "src/book")
    assert attempt["stdout"] == "+---+\n|n  |\n+---+\n|3  |\n+---+\n\n6 rows\n"
    assert [attempt["error"][key] for key in ("type", "file", "line")] == [
        "TypeError",
        "../shared/setup.py",
        5,
    ]


def test_a_jupyter_notebook_runs_until_its_bad_cell(scenario):
    cells = [
        {"cell_type": "markdown", "source": ["not code"]},
        {"cell_type": "code", "source": ["%load_ext autoreload\n", "print('first')"]},
        {"cell_type": "code", "source": "%sql\nselect nothing"},
        {"cell_type": "code", "source": ["not ( python"]},
    ]
    attempt = notebook_attempt(scenario, {"book.ipynb": json.dumps({"cells": cells})})
    assert attempt["stdout"] == "first\n"
    assert (attempt["error"]["type"], attempt["error"]["line"]) == ("AnalysisException", 5)


def test_a_cell_in_another_language_fails_by_name(scenario):
    book = "-- Databricks notebook source\nselect 1 as one\n-- COMMAND ----------\n-- MAGIC %sh ls\n"
    attempt = notebook_attempt(scenario, {"book.sql": book})
    assert "|one|" in attempt["stdout"]
    assert "%sh" in attempt["error"]["message"] and attempt["error"]["line"] == 4


def test_parameters_values_loops_and_child_jobs(scenario):
    record = scenario(
        """
        jobs:
          parent:
            parameters: [{name: who, default: "o'hara"}]
            tasks:
              - task_key: list
                program: |
                  dbutils.jobs.taskValues.set("items", [{"n": 2}, {"n": 3}])
                  dbutils.notebook.exit("listed")
                  1 / 0
              - task_key: loop
                depends_on: [{task_key: list}]
                for_each_task:
                  inputs: "{{tasks.list.values.items}}"
                  concurrency: 2
                  task:
                    task_key: square
                    spark_python_task: {python_file: square.py, parameters: ["{{input.n}}"]}
              - task_key: report
                depends_on: [{task_key: loop}]
                sql_task: {file: {path: report.sql}, parameters: {squares: "{{tasks.square.values.square}}"}}
              - task_key: call
                run_job_task: {job_id: "${resources.jobs.child.id}", job_parameters: {caller: "{{job.name}}"}}
          child:
            tasks: [{task_key: greet, program: "print(dbutils.widgets.get('caller'))"}]
        expect:
          - run.job = 'parent' and run.result = 'SUCCESS' and size(runs) = 2
        """,
        {
            "square.py": "import sys\ndbutils.jobs.taskValues.set('square', int(sys.argv[1]) ** 2)",
            "report.sql": "select concat(:who, :squares) as line",
        },
    ).record()
    assert last_attempts(record)["list"]["stdout"] == "Notebook exited: listed\n"
    assert "o'hara[4,9]" in last_attempts(record)["report"]["stdout"]
    assert last_attempts(record, 1)["greet"]["stdout"] == "parent\n"


def test_file_utilities(scenario):
    output = scenario("""
        program: |
          fs = dbutils.fs
          fs.mkdirs("/a/empty")
          fs.put("/a/x.txt", "hello")
          fs.cp("/a", "/b", True)
          fs.mv("/b/x.txt", "/b/empty")
          print(fs.ls("/a/empty"), [each.name for each in fs.ls("/b")], fs.head("/b/empty/x.txt", 4))
          for call in (lambda: fs.put("/a/x.txt", ""), lambda: fs.head("/c"), dbutils.secrets):
              try:
                  call()
              except Exception as error:
                  print(type(error).__name__, "dbutils.secrets" in str(error))
    """).output()
    lines = output.splitlines()
    assert lines[:4] == [
        "Wrote 5 bytes.",
        "[] ['empty/'] hell",
        "FileExistsError False",
        "FileNotFoundError False",
    ]
    assert lines[4].endswith("True")


def test_a_fix_from_the_command_line(scenario):
    broken = scenario(
        """
        jobs:
          j:
            tasks:
              - {task_key: first, takes: 1h}
              - task_key: second
                depends_on: [{task_key: first}]
                program: 1 / int(dbutils.widgets.get("by"))
            parameters: [{name: by, default: 0}]
        """,
        {"fix.py": "print('fixed')"},
    )
    [run] = broken.record("--then", "repair: j", "--then", "repair: {parameters: {by: 2}}")["runs"]
    assert [repair["result"] for repair in run["repairs"]] == ["FAILED", "SUCCESS"]
    assert [len(task["attempts"]) for task in run["tasks"]] == [1, 3]
    for given in ("second=fix.py", "fix.py"):
        assert last_attempts(broken.record("--program", given))["second"]["stdout"] == "fixed\n"
    assert "did you mean 'second'?" in broken.rejection("--program", "secnd=fix.py")
    assert broken.rejection("--then", "repair: k").startswith("--then:1:9: there is no job 'k'")


def test_edits_build_on_one_another_in_order_of_time(scenario):
    record = scenario("""
        jobs: {j: {tasks: [{task_key: a, takes: 1m}]}}
        events:
          - {at: 3h, edit_job: {tasks: [{task_key: b, takes: 3m}]}}
          - {at: 1h, edit_job: {tasks: [{task_key: b, takes: 2m, depends_on: [{task_key: a}]}]}}
          - {every: 2h, run: j}
        until: 5h
    """).record()
    assert [run["duration_ms"] for run in record["runs"]] == [180_000, 240_000]


def test_tasks_on_one_cluster_compete_for_its_cores_on_any_number_of_threads(scenario):
    pair = scenario("""
        data: {"s3://in/": {rows: 4e9, files: 64, columns: {key: {between: [1, 99]}, text: {length: 50}}}}
        scale: 100_000
        jobs:
          j:
            tasks:
              - task_key: a
                program: &scan spark.read.parquet("s3://in/").groupBy("key").agg(F.max("text")).show()
              - {task_key: b, program: *scan}
        variants:
          apart: {jobs: {j: {tasks: [{task_key: b, new_cluster: {num_workers: 2}}]}}}
    """)

    def work(record):
        return max(each["duration_ms"] - each["setup_ms"] for each in last_attempts(record).values())

    shared = pair.record("--threads", 1)
    assert shared == pair.record("--threads", 4)
    assert 1.7 < work(shared) / work(pair.record("--variant", "apart")) < 2.3
