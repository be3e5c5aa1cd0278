import csv
import io
import json
from xml.etree import ElementTree

import pytest

EXERCISE = """
data:
  s3://shop/orders/:
    rows: 20e6
    files: 4
    columns:
      shop: {type: int, between: [1, 50]}
      qty: {type: int, between: [1, 9]}
scale: 10_000
program: |
  orders = spark.read.parquet("s3://shop/orders/").repartition(40)
  totals = orders.groupBy("shop").agg(F.sum("qty").alias("qty"))
  totals.write.parquet("s3://out/totals/")
variants:
  lean:
    program: |
      totals = spark.read.parquet("s3://shop/orders/").groupBy("shop").agg(F.sum("qty").alias("qty"))
      totals.write.parquet("s3://out/totals/")
exercise:
  ticket: It is slow.
  questions:
    - {id: line, ask: "Which line writes?", answer: "array_max(calls.line)"}
    - {id: size, ask: "How large?", answer: 52 * 1024L * 1024 * 1024, unit: bytes, tolerance: 5%}
    - {id: time, ask: "How long?", answer: interval 100 minutes, tolerance: 30s}
    - {id: task, ask: "Which task?", answer: "run.tasks[0].task_key"}
    - id: cause
      ask: Why?
      choices:
        a: {text: It failed, when: "run.result = 'FAILED'", why: It ends well.}
        b: {text: It shuffles every row, when: "exists(stages, s -> s.shuffle_write_records.total > 1e6)"}
    - id: fix
      points: 4
      ask: Shuffle less.
      may_change: [program, cluster.spark_conf]
      same_output: true
      require:
        - forall(stages, s -> s.shuffle_write_records.total < 1e6)
        - forall(stages, s -> size(s.tasks) < 30)
      solution: lean
"""
READ = 'spark.read.parquet("s3://shop/orders/")'
TOTAL = '.groupBy("shop").agg(F.sum("qty").alias("qty"))'
WRITE = '.write.parquet("s3://out/totals/")'
RIGHT = {
    "line": 3,
    "size": "52GB",
    "time": "100 min",
    "task": "main",
    "cause": "b",
    "fix": {"program": READ + TOTAL + WRITE},
}


def grade(firedrill, submissions, *options, exercise=EXERCISE):
    for name, content in submissions.items():
        firedrill.write(
            f"class/{name}.yaml", content if isinstance(content, str) else json.dumps({"answers": content})
        )
    return firedrill("grade", firedrill.write("exercise.yaml", exercise), "class", *options)


def marks(firedrill, submissions, **keys):
    run = grade(firedrill, submissions, "--format", "json", **keys)
    assert run.returncode == 0, run.stderr
    return {
        each["student"]: {mark["id"]: (mark["score"], mark["reason"]) for mark in each["questions"]}
        for each in json.loads(run.stdout)["submissions"]
    }


def scores(marked):
    return [score for score, _ in marked.values()]


def test_answers_are_read_as_people_type_them(firedrill):
    typed = {
        "Line": "Line 3",
        "size": "about 53,000 mb",
        "time": "1h 40m",
        "task": "Task `MAIN`.",
        "cause": "(B)",
    }
    spelled = {"line": "3.", "size": "51,5 GiB", "time": "6010 seconds", "cause": "b) It shuffles every row"}
    wrong = {"line": "3 or 4", "size": "52", "time": "52 GB", "task": "load", "cause": "a, b"}
    marked = marks(
        firedrill, {"right": RIGHT, "typed": typed, "spelled": spelled, "wrong": wrong, "empty": ""}
    )
    assert scores(marked["right"]) == [1, 1, 1, 1, 1, 4]
    assert scores(marked["typed"]) == [1, 1, 1, 1, 1, 0]
    assert scores(marked["spelled"]) == [1, 1, 1, 0, 1, 0]
    assert scores(marked["wrong"]) == scores(marked["empty"]) == [0] * 6
    assert "It ends well." in marked["wrong"]["cause"][1]


def test_a_fix_must_pass_the_gates_and_then_shares_the_points(firedrill):
    fixes = {
        "half": {"program": READ + TOTAL + ".repartition(35)" + WRITE},
        "drops_rows": {"program": READ + '.filter("shop > 1")' + TOTAL + WRITE},
        "changes_values": {"program": READ + '.filter("qty > 1")' + TOTAL + WRITE},
        "reads_nothing": {"program": "print(1)"},
        "bigger_cluster": {"cluster": {"num_workers": 64}},
        "other_data": {"data": {"s3://shop/orders/": {"rows": 10}}},
        "acts": {"then": [{"repair": "main"}]},
        "names_a_file": {"program": {"file": "half.yaml"}},
        "raises": {"program": "1 / 0"},
    }
    marked = {
        name: each["fix"]
        for name, each in marks(firedrill, {k: {"fix": v} for k, v in fixes.items()}).items()
    }
    assert {name: score for name, (score, _) in marked.items()} == {**dict.fromkeys(fixes, 0), "half": 2}
    for name, words in {
        "half": "size(s.tasks) < 30",
        "drops_rows": "49 rows, not 50",
        "changes_values": "values in s3://out/totals differ",
        "reads_nothing": "reads none of the data",
        "bigger_cluster": "may not change cluster.num_workers",
        "other_data": "may not change data",
        "acts": "may not do 'repair'",
        "names_a_file": "cannot name a file",
        "raises": "ZeroDivisionError",
    }.items():
        assert words in marked[name][1]


def test_printing_the_expected_output_fails_on_other_data(firedrill):
    exercise = EXERCISE.replace('totals.write.parquet("s3://out/totals/")', "print(sorted(totals.collect()))")
    run = json.loads(firedrill("run", firedrill.write("exercise.yaml", exercise), "--json").stdout)
    expected = run["runs"][0]["tasks"][0]["attempts"][0]["stdout"]
    copied = {"fix": {"program": f"{READ}.count()\nprint({expected.strip()!r})"}}
    score, reason = marks(firedrill, {"copied": copied}, exercise=exercise)["copied"]["fix"]
    assert score == 0
    assert "not the same on other data" in reason


def test_a_broken_or_hungry_submission_loses_only_its_own_points(firedrill):
    hungry = {
        **RIGHT,
        "fix": {"program": "spark.range(100).select(F.repeat(F.col('id').cast('string'), 10**9)).collect()"},
    }
    marked = marks(firedrill, {"broken": "answers: {line: [", "hungry": hungry, "right": RIGHT})
    assert scores(marked["broken"]) == [0] * 6
    assert "broken.yaml:" in marked["broken"]["line"][1]
    assert scores(marked["hungry"]) == [1, 1, 1, 1, 1, 0]
    assert scores(marked["right"]) == [1, 1, 1, 1, 1, 4]


def test_each_student_has_figures_of_their_own(firedrill):
    exercise = """
        program: print(${vary.n})
        exercise:
          vary: {n: {between: [1, 1e9]}}
          questions: [{id: n, ask: "What is printed?", answer: "${vary.n}"}]
        """
    guess = "student: {}\nanswers: {{n: {}}}"
    reasons = marks(firedrill, {"anonymous": {"n": 1}}, exercise=exercise)
    assert "needs 'student: ID'" in reasons["anonymous"]["n"][1]
    own = json.loads(firedrill("run", "exercise.yaml", "--student", "s1", "--json").stdout)
    printed = own["runs"][0]["tasks"][0]["attempts"][0]["stdout"].strip()
    marked = marks(
        firedrill, {"a": guess.format("S1", printed), "b": guess.format("s2", printed)}, exercise=exercise
    )
    assert (scores(marked["S1"]), scores(marked["s2"])) == ([1], [0])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\"run.result = 'FAILED'\"", "'true'", "are all right"),
        ("array_max(calls.line)", "error.line", "has no answer"),
        ("size(s.tasks) < 30", "size(s.tasks) < 0", "does not earn full marks"),
    ],
)
def test_a_faulty_exercise_is_its_authors_error(firedrill, old, new, words):
    run = grade(firedrill, {"right": RIGHT}, exercise=EXERCISE.replace(old, new))
    assert run.returncode == 2
    assert "exercise.yaml:" in run.stderr
    assert words in run.stderr


def test_every_format_holds_the_marks_and_keeps_text_as_text(firedrill):
    exercise = """
        program: pass
        exercise: {questions: [{id: a, ask: x, answer: 1}, {id: b, ask: y, answer: 2, points: 3}]}
        """
    submission = {"only": "student: '=1+<b>'\nanswers: {a: 1, b: 5}"}
    out = {
        name: grade(firedrill, submission, "--format", name, exercise=exercise).stdout
        for name in ["text", "csv", "junit", "gradescope", "prairielearn"]
    }
    assert out["text"].startswith("=1+<b>: 1 of 4")
    row = next(csv.DictReader(io.StringIO(out["csv"])))
    assert (row["student"], row["score"], row["b"]) == ("'=1+<b>", "1", "0")
    suite = ElementTree.fromstring(out["junit"])[0]
    assert (suite.get("name"), suite.get("failures")) == ("=1+<b>", "1")
    assert json.loads(out["gradescope"])["score"] == 1
    assert json.loads(out["prairielearn"])["score"] == 0.25
