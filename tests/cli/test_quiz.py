import re
from pathlib import Path

import pytest

BUNDLED = list((Path(__file__).resolve().parents[2] / "scenarios" / "exercises").rglob("*.yaml"))
EXERCISE = """
    title: SECRET title
    about: SECRET about
    data:
      s3://t/:
        rows: 400
        files: 4
        columns: {n: {type: string, between: [1, 9]}}
    events:
      - bad_value: {data: s3://t/, column: n, value: "${vary.word}", file: 2}
    jobs:
      sums:
        tasks:
          - task_key: add
            program: |
              rows = spark.read.parquet("s3://t/")
              print(rows.agg(F.sum(F.col("n").cast("int"))).first()[0])
    expect: ["error.line = 2 and 'SECRET' != ''"]
    exercise:
      ticket: "The sum is missing. \\e[2J"
      hints: [First nudge., Second nudge.]
      vary: {word: {choice: [ash, birch, cedar, elm, fir, oak]}}
      questions:
        - {id: line, ask: "Which line?", answer: error.line, why: SECRET action}
        - id: cause
          ask: Why?
          choices:
            a: {text: Memory, when: "false", why: It fits.}
            b: {text: A value, when: "error.line = 2", why: SECRET reason}
        - {id: fix, points: 3, ask: Mend it., may_change: [jobs.sums.tasks.add.program], same_output: SECRET,
           require: [run.result = 'SUCCESS'], solution: SECRET}
    variants:
      SECRET:
        jobs:
          sums:
            tasks:
              - task_key: add
                program: print(spark.read.parquet("s3://t/").selectExpr("sum(try_cast(n as int))").first()[0])
"""
FIX = 'print(spark.read.parquet("s3://t/").agg(F.sum(F.col("n").try_cast("int"))).first()[0])\n'


@pytest.fixture
def quiz(firedrill):
    firedrill.write("sums.yaml", EXERCISE)

    def take(*options, typed=""):
        run = firedrill("quiz", *options, typed=typed)
        assert run.returncode == 0, run.stderr
        return run.stdout

    return take


def test_nothing_gives_the_cause_away_before_the_explanation(quiz, firedrill):
    before, after = quiz("sums.yaml", "--html", "page.html").split("Explanation of sums")
    page = (firedrill.folder / "page.html").read_text()
    assert "The sum is missing." in before and "CAST_INVALID_INPUT" in before and "CAST_INVALID_INPUT" in page
    for secret in ("SECRET", "nudge", "in one row of file", "\x1b"):
        assert secret not in before and secret not in page
    assert "bad_data" not in before
    assert "SECRET about" in after and "SECRET reason" in after and "try_cast(n as int)" in after
    assert after.endswith("Score: 0 of 5 points\n")


def test_answers_at_the_prompt_with_staged_hints(quiz, firedrill):
    firedrill.write("fix.py", FIX)
    out = quiz("sums.yaml", typed="hint\r\nshow stage 99\r\nLine 2\r\n(B)\r\nmissing.py\r\nfix.py\r\n")
    assert "Hint 1 of 2: First nudge." in out and "Second nudge" not in out
    assert "missing.py:" in out and out.endswith("Score: 5 of 5 points\n")


def test_a_wrong_choice_gets_its_reason(quiz):
    out = quiz("sums.yaml", typed="2\na\n")
    assert "0 of 1 point. a is not right. It fits." in out and out.endswith("Score: 1 of 5 points\n")


def test_answers_from_a_file_are_marked_for_its_student(quiz, firedrill):
    def word(*options):
        return re.search(r"value '(\w+)'", quiz("sums.yaml", *options))[1]

    words = {student: word("--student", student) for student in ("ada", "bo", "cy")}
    assert len(set(words.values())) > 1
    for student in ("ada", "bo"):
        firedrill.write("a.yaml", f"{{student: {student}, answers: {{line: 2}}}}")
        assert word("--answers", "a.yaml") == words[student]
    assert quiz("sums.yaml", "--answers", "a.yaml").endswith("Score: 1 of 5 points\n")


def test_an_exam_mixes_topics_and_holds_back_hints_and_marks(quiz, firedrill):
    for name in ("a/one", "a/two", "a/three", "a/four", "b/five"):
        firedrill.write(
            f"pool/{name}.yaml",
            "{jobs: {j: {tasks: [{task_key: t, takes: 1m}]}},"
            " exercise: {hints: [nudge], questions: [{id: n, ask: How many, answer: size(runs)}]}}",
        )
    papers = [quiz("pool", "--exam", 2, "--seed", seed, typed="hint\n1\n7\n") for seed in (0, 0, 1, 2, 3)]
    drawn = [re.findall(r"Ticket: (\w+)", paper) for paper in papers]
    assert papers[0] == papers[1] and len({tuple(names) for names in drawn}) > 1
    assert all(len(names) == 2 and "five" in names for names in drawn)
    assert "nudge" not in papers[0] and "Right." not in papers[0].split("Explanation")[0]
    assert papers[0].endswith("Score: 1 of 2 points\n")

    firedrill.write("a.yaml", "answers: {five: {n: 1}}")
    assert quiz("pool", "--exam", 5, "--answers", "a.yaml").endswith("Score: 1 of 5 points\n")
    assert "only 5 exercises" in firedrill("quiz", "pool", "--exam", 6).stderr


def test_every_bundled_exercise_has_keys_for_another_student_and_silence_earns_nothing(quiz):
    out = quiz("--exam", len(BUNDLED), "--student", "ada")
    assert sorted(re.findall(r"Ticket: (\S+)", out)) == sorted(path.stem for path in BUNDLED)
    assert re.search(r"Score: 0 of \d+ points\n$", out)


def test_testing_an_exercise_marks_its_false_fixes(quiz, firedrill):
    assert firedrill("test", "sums.yaml").returncode == 0
    firedrill.write(
        "sums.yaml", EXERCISE.replace("solution: SECRET", "solution: SECRET, false_fixes: {SECRET: slow}")
    )
    run = firedrill("test", "sums.yaml")
    assert run.returncode == 2 and "it earns full marks" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "name an exercise"),
        (["bad-cast"], "no 'exercise' block"),
        (["payslips", "--answers", "no.yaml"], "no.yaml"),
    ],
)
def test_bad_usage(firedrill, arguments, complaint):
    run = firedrill("quiz", *arguments)
    assert (run.returncode, run.stdout) == (2, "") and complaint in run.stderr


def test_the_list_shows_exercises_apart(firedrill):
    drills, exercises = firedrill("list").stdout.split("Exercises")
    assert "bad-cast" in drills and "toll-totals" not in drills
    assert len(re.findall(r"^  \S+  ", exercises, re.M)) >= 30
