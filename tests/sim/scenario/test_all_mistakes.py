"""Every mistake of a file is reported in one go, and nothing else is.

In these files `#! TEXT` marks each line that must be reported, with a part of its message.
"""

import re
import textwrap

import pytest

TABLE = """
    data:
      s3://a/t/: {rows: 100, files: 4, columns: {id: {sequence: 0}}}
"""

FILES = {
    "one of each kind": """
        titel: Orders                                    #! did you mean 'title'?
        seed: 1
        seed: 2                                          #! first given on line 2
        cluster:
          node_type_id: m5d.2xlarg                       #! did you mean 'm5d.2xlarge'?
          workers: 4                                     #! did you mean 'num_workers'?
        node_types:
          small:
            cores: four                                  #! a whole number
            memory: 16                                   #! 8GiB
        data:
          s3://a/t/:
            rows: 1000
            columns:
              id: {sequence: 0}
              twice: {sql: idd * 2}                      #! `idd`
        jobs:
          nightly:
            tasks:
              - {task_key: a, takes: 5 minutes}          #! 1h40m
              - task_key: b
                program: print(1)
                depends_on: [{task_key: c}]              #! b -> c -> b
              - {task_key: c, takes: 1m, depends_on: [{task_key: b}]}
              - {task_key: d, takes: 1m, depends_on: [{task_key: extract}]}    #! no task 'extract'
        events:
          - hot_key: {data: s3://a/t/, column: ids, value: 0, rows: 5}         #! did you mean 'id'?
          - {after_line: 7, task: b, kill_executor: 0}   #! no line 7
          - {after_line: 1, task: load, lose_node: 0}    #! no task 'load'
        expect:
          - run.reslt = 'SUCCESS'                        #! reslt
          - tasks.b.result = 'SUCCESS'
    """,
    "uses of what is broken": """
        node_types:
          small: {cores: 4, memory: lots}                #! a size with a unit
        instance_pools: {warm: {node_type_id: small}}
        cluster: {instance_pool_id: warm, driver_node_type_id: small}
        until: 2 weeks                                   #! a duration
        data:
          s3://a/t/:
            rows: 10M                                    #! 2_000_000
            columns:
              id: {sequnce: 0}                           #! did you mean 'sequence'?
              qty: {type: integr, between: [1, 9]}       #! not a Spark type
              day: date                                  #! a column, such as
              total: {sql: qty * 2}
          s3://a/u/: {from: nowhere}                     #! no file or folder
          s3://a/v/: {rows: 9, columns: {id: {references: {data: s3://a/u, column: id}}}}
        jobs:
          nightly:
            schedule: {quartz_cron_expression: "0 0 2 * * ?"}
            tasks:
              - {task_key: a, spark_python_task: {python_file: a.py}}          #! no file 'a.py'
              - {task_key: b, takes: 1m, depends_on: [{task_key: a}]}
        events:
          - hot_key: {data: s3://a/t/, column: day, value: 2024-01-01, rows: 1e6}
          - {after_line: 3, task: a, delete_file: {data: s3://a/t/, file: 9}}
          - {after_line: 3, delete_file: {data: s3://a/u/, file: 0}}
    """,
    "misspelled sections are still read": """
        dta:                                             #! did you mean 'data'?
          s3://a/t/: {rows: 5, columns: {id: {between: [9, 1]}}}               #! lesser value first
        programm: print(1)                               #! did you mean 'program'?
        events: [{after_line: 1, delete_file: {data: s3://a/t/, file: 0}}]
    """,
    "unknown sections hide their names": """
        inputs:                                          #! unknown key 'inputs'
          s3://a/t/: {rows: 5, columns: {id: {sequence: 0}}}
        python_code: print(1)                            #! unknown key 'python_code'
        events: [{after_line: 1, delete_file: {data: s3://a/t/, file: 0}}]
    """,
    "wrong indentation": """
        cluster:
        num_workers: 2                                   #! belongs under 'cluster'
        jobs:
          nightly:
            max_retries: 2                               #! belongs to a task under 'tasks'
            tasks:
              - task_key: a
                takes: 1m
                run_as: etl                              #! a key of a job
    """,
    "commas inside braces": """
        program: print(1)
        data:
          /t: {rows: 1,000,000, columns: {id: {sequence: 0}}}                  #! 1_000_000
          /u: {rows: 5, columns: {x: {type: decimal(9,2), between: [1, 2]}}}   #! in quotes
          /v: {rows: 5, columns: {x: {sql: concat(1, 2, 3)}}}                  #! in quotes
    """,
    "a block given twice": TABLE
    + """
    data:                                                #! duplicate key 'data'
      s3://a/u/: {rows: 100, columns: {id: {sequence: 0}}}
    program: print(1)
    events: [{delete_file: {data: s3://a/u/, file: 0}}]
    """,
    "two cycles": """
        jobs:
          j:
            tasks:
              - {task_key: a, takes: 1m, depends_on: [{task_key: a}]}          #! a -> a
              - {task_key: b, takes: 1m, depends_on: [{task_key: c}]}          #! b -> c -> b
              - {task_key: c, takes: 1m, depends_on: [{task_key: b}]}
              - {task_key: d, takes: 1m, depends_on: [c]}                      #! {task_key: c}
              - {task_key: d, takes: 1m}                                       #! duplicate task_key
    """,
    "events that can never fire": """
        until: 1d
        jobs:
          first: {tasks: [{task_key: a, takes: 1m}, {task_key: off, program: print(1), disabled: true}]}
          second: {tasks: [{task_key: b, program: print(1)}]}
        events:
          - run: first
          - {after_run: second, run: second}             #! nothing starts job 'second'
          - {after_line: 1, task: b, lose_node: 0}       #! nothing starts job 'second'
          - {after_line: 1, task: a, lose_node: 0}       #! does not have a program
          - {at_stage: {id: 0}, task: a, lose_node: 0}   #! does not have a program
          - {after_line: 1, task: off, lose_node: 0}     #! disabled
          - {every: 2d, run: first}                      #! after 'until'
          - {after_run: first, cancel: first}
    """,
    "variants that were not chosen": TABLE
    + """
    program: print(1)
    variants:
      a: {cluster: {num_worker: 2}}                      #! did you mean 'num_workers'?
      b: {events: [{delete_file: {data: s3://a/t/, file: 4}}]}                 #! last is 3
    """,
    "an exercise": """
        program: print(${vary.rws})                      #! did you mean 'rows'?
        cluster: {num_workers: "${vary.size}"}
        exercise:
          vary:
            rows: {between: [1, 9]}
            size: {between: [1]}                         #! [LOW, HIGH]
          questions:
            - {id: a, ask: Why, answr: error.line}       #! did you mean 'answer'?
            - {id: b, answer: error.line}                #! needs 'ask'
    """,
    "expectations alone": """
        program: print(1)
        expect:
          - run.reslt = 'SUCCESS'                        #! reslt
          - run.result = 'SUCCESS'
          - run.duration <                               #! yntax
    """,
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_just_the_marked_lines_are_reported(scenario, text):
    lines = textwrap.dedent(text).lstrip("\n").splitlines()
    wanted = [(number, line.partition("#! ")[2]) for number, line in enumerate(lines, 1) if "#! " in line]
    report = scenario(text).rejection()
    found = [re.fullmatch(r"s\.yaml:(\d+):\d+: (.+)", line) for line in report.splitlines()]
    assert [match and int(match[1]) for match in found] == [number for number, _ in wanted], report
    assert all(advice in match[2] for match, (_, advice) in zip(found, wanted, strict=True)), report


def test_test_reports_them_all_too(scenario):
    faulty = scenario(FILES["two cycles"] + "    sed: 1\n")
    assert faulty.test().stderr == faulty.rejection()


def test_each_file_has_its_own(scenario):
    report = scenario("extends: base.yaml\nsed: 1\n", {"base.yaml": "program: x\nscale: big\n"}).rejection()
    assert [line.partition(": ")[0] for line in report.splitlines()] == ["s.yaml:2:1", "base.yaml:2:8"]


def test_cluster_file(firedrill):
    firedrill.write("c.yaml", "num_worker: 2\nnode_type_id: huge\nautotermination_minutes: 1h\n")
    run = firedrill.submit("", "--cluster", "c.yaml")
    assert run.returncode == 2
    assert [line.split(":")[1] for line in run.stderr.splitlines()] == ["1", "2", "3"]


def test_the_list_ends(scenario):
    report = scenario("".join(f"key{number}: 1\n" for number in range(5000))).rejection().splitlines()
    assert report[100:] == ["Reading stopped after 100 mistakes."]


TWO_JOBS = """
    jobs:
      first: {tasks: [{task_key: a, takes: 1m}]}
      second: {tasks: [{task_key: b, takes: 1m}]}
    events:
      - run: first
      - {after_run: second, cancel: first}
"""


def test_event_that_only_a_variant_sets_off(scenario):
    record = scenario(TWO_JOBS + "    variants: {both: {events: [{run: second}]}}\n").record()
    assert [run["job"] for run in record["runs"]] == ["first"]


def test_event_that_only_then_sets_off(scenario):
    record = scenario(TWO_JOBS).record("--then", "run: second")
    assert [run["job"] for run in record["runs"]] == ["first", "second"]


def test_job_that_only_another_runs(scenario):
    record = scenario(TWO_JOBS.replace("a, takes: 1m", "a, run_job_task: {job_id: second}")).record()
    assert sorted(run["job"] for run in record["runs"]) == ["first", "second"]
