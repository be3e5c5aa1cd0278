"""A bad scenario ends with status 2 and FILE:LINE:COLUMN, the cause and the likely fix."""

import pytest

PROGRAM = "program: print(1)\n"
TABLE = PROGRAM + "data:\n  s3://a/t/:\n    rows: 100\n    files: 4\n    columns:\n      id: {sequence: 0}\n"
CRON = "jobs: {j: {schedule: {quartz_cron_expression: %s}}}\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))

BAD_FILES = {
    "empty": ("", "1:1", "needs a 'program'"),
    "no program": ("title: x\n", "1:1", "needs 'program'"),
    "a list": ("- a\n", "1:1", "expected a scenario"),
    "misspelled key": (PROGRAM + "clustr: {}\n", "2:1", "did you mean 'cluster'?"),
    "misspelled inner key": (PROGRAM + "cluster:\n  num_worker: 2\n", "3:3", "did you mean 'num_workers'?"),
    "misspelled key of a variant": (PROGRAM + "variants:\n  v: {expet: []}\n", "3:7", "'expect'"),
    "missing space": (PROGRAM + "cluster: {num_workers:2}\n", "2:11", "space after the colon"),
    "duplicate key": (PROGRAM + "seed: 1\nseed: 2\n", "3:1", "first given on line 2"),
    "two documents": (PROGRAM + "---\n" + PROGRAM, "2:1", "second YAML document"),
    "open bracket": (PROGRAM + "expect: [a, b\n", "3:1", "close each ["),
    "open quote": ('title: "x\n' + PROGRAM, "1:8", "never closed"),
    "tab": (PROGRAM + "cluster:\n\tnum_workers: 2\n", "3:13", "indent with spaces"),
    "no-break space": (PROGRAM + "cluster:\n\xa0\xa0num_workers: 2\n", "3:1", "no-break spaces"),
    "no-break space after a colon": ("title:\xa0x\n" + PROGRAM, "2:8", "no-break spaces"),
    "program not indented": ("program: |\nx = 1\nprint(x)\n", "2:1", "indent the lines below the |"),
    "file as a program": ("program: job.py\n", "1:10", "write {file: job.py}"),
    "cron that ends in ?": (CRON % "0 0 2 * * ?", "1:57", "holds ?, such as a cron expression, in quotes"),
    "cron with ? inside": (CRON % "0 0 2 ? * MON", "1:53", "holds ?, such as a cron expression, in quotes"),
    "setting beside spark_conf": (PROGRAM + "cluster: {spark.a: 1}\n", "2:11", "under 'spark_conf'"),
    "tag": ("program: !!python/object x\n", "1:10", "tags"),
    "colon in text": (PROGRAM + "expect:\n  - stdout = 'a: b'\n", "3:5", "in quotes"),
    "alias of itself": ("program: &a [*a]\n", "1:14", "alias"),
    "alias bomb": (LAUGHS, "1:1", "limit of 200000 values"),
    "deep nesting": ("program: " + "[" * 5000 + "]" * 5000, "1:73", "limit of 64 levels"),
    "huge file": (PROGRAM + "#" * 2**20, "1:1", "limit of 1 MiB"),
    "not a number": (PROGRAM + "seed: soon\n", "2:7", "whole number"),
    "clock time as a duration": (PROGRAM + "events:\n  - {at: 1:30, kill_executor: 0}\n", "3:10", "1h40m"),
    "impossible date": (PROGRAM + "start: 2023-02-29\n", "2:8", "a time in UTC"),
    "size without a unit": (PROGRAM + "node_types:\n  n: {cores: 2, memory: 16}\n", "3:25", "8GiB"),
    "unknown node type": (PROGRAM + "cluster: {node_type_id: m5d.2xlarg}\n", "2:25", "'m5d.2xlarge'"),
    "bad setting": (PROGRAM + "cluster: {spark_conf: {spark.sql.ansi.enabled: no}}\n", "2:48", "boolean"),
    "too many rows": (TABLE.replace("100", "1e18"), "4:11", "limit"),
    "too many rows for the scale": (TABLE.replace("100", "1e12") + "scale: 1\n", "4:11", "raise the scale"),
    "wide rows": (TABLE + "      x: {sql: 'repeat(\"x\", 70000)'}\n", "4:11", "64 KiB"),
    "no generator": (TABLE + "      x: {type: int}\n", "8:10", "needs one of"),
    "two generators": (TABLE + "      x: {sequence: 0, length: 2}\n", "8:24", "keep one"),
    "unknown type": (TABLE + "      x: {type: strng, length: 2}\n", "8:17", "'string'"),
    "comma in a type": (TABLE + "      x: {type: decimal(9,2), between: [1, 2]}\n", "8:17", "in quotes"),
    "type out of reach": (TABLE + "      x: {type: date, sequence: 1}\n", "8:10", "no cast from bigint"),
    "empty range": (TABLE + "      x: {between: [9, 1]}\n", "8:20", "lesser value first"),
    "sequence overflows": (TABLE + "      x: {type: tinyint, sequence: 100}\n", "8:10", "tinyint"),
    "sql on an unknown column": (TABLE + "      x: {sql: idd + 1}\n", "8:16", "`idd`"),
    "random sql": (TABLE + "      x: {sql: rand()}\n", "8:16", "from the row alone"),
    "aggregate sql": (TABLE + "      x: {sql: sum(id)}\n", "8:16", "from the row alone"),
    "unknown table": (TABLE + "      x: {references: {data: s3://a/u/, column: id}}\n", "8:30", "s3://a/t/"),
    "circle of references": (
        TABLE + "      x: {references: {data: /u, column: y}}\n"
        "  /u: {rows: 1, columns: {y: {references: {data: s3://a/t/, column: x}}}}\n",
        "8:30",
        "circle",
    ),
    "no such file": (TABLE + "events:\n  - delete_file: {data: s3://a/t/, file: 4}\n", "9:42", "last is 3"),
    "value of another type": (
        TABLE + "events:\n  - bad_value: {data: s3://a/t/, column: id, value: n/a}\n",
        "9:53",
        "not a value of type bigint",
    ),
    "more hot rows than rows": (
        TABLE + "events:\n  - hot_key: {data: s3://a/t/, column: id, value: 0, rows: 101}\n",
        "9:60",
        "only 100 rows",
    ),
    "no such line": (PROGRAM + "events:\n  - {after_line: 2, lose_node: 0}\n", "3:18", "no line 2"),
    "two actions": (PROGRAM + "events:\n  - {kill_executor: 0, lose_node: 0}\n", "3:24", "keep one"),
    "extends itself": (PROGRAM + "extends: s.yaml\n", "2:10", "circle"),
    "unknown drill": ("extends: bad-kast\n", "1:10", "'bad-cast'"),
    "unknown field in expect": (PROGRAM + "expect:\n  - run.reslt = 'SUCCESS'\n", "3:5", "reslt"),
    "expect is no condition": (PROGRAM + "expect:\n  - run.duration\n", "3:5", "true or false"),
}


@pytest.mark.parametrize(("text", "place", "advice"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_file(scenario, text, place, advice):
    message = scenario(text).rejection()
    assert message.startswith(f"s.yaml:{place}: ")
    assert advice in message


def test_bytes_that_are_not_utf8(scenario):
    assert scenario(b"title: x\nprogram: caf\xe9\n").rejection().startswith("s.yaml:2:1: ")


def test_error_in_a_base_names_the_base(scenario):
    message = scenario("extends: base.yaml\n", {"base.yaml": PROGRAM + "seed: x\n"}).rejection()
    assert message.startswith("base.yaml:2:7: ")


def test_unknown_variant(scenario):
    assert "did you mean 'fixed'?" in scenario(PROGRAM + "variants: {fixed: {}}").rejection(
        "--variant", "fixd"
    )


def test_message_cannot_steer_the_terminal(scenario):
    assert "'\\x1b[2J'" in scenario(PROGRAM + '"\\e[2J": 1\n').rejection()
