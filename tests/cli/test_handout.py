import html
import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

GUIDE = Path(__file__).resolve().parents[2] / "docs" / "teachers.md"
SMALL = """
    jobs: {j: {tasks: [{task_key: t, takes: "${vary.minutes}m"}]}}
    exercise:
      ticket: A <b>ticket</b> & more ]]>
      hints: [A nudge.]
      vary: {minutes: {between: [10, 500]}}
      questions:
        - {id: long, ask: "How long?", answer: run.duration, tolerance: 10%}
        - {id: task, ask: "Which task?", answer: "run.tasks[0].task_key"}
        - id: pick
          ask: Which?
          multiple: true
          choices: {a: {text: x < y, when: "true"}, b: {text: z, when: "true"}, c: {text: w, when: "false"}}
"""
SPOILERS = re.compile(
    r"hot_key|bad_value|revoke|install_library|edit_job|variants|solution|exercise|expect|\$\{vary"
)


@pytest.fixture
def handout(firedrill):
    firedrill.write("small.yaml", SMALL)

    def write(exercise, *options):
        run = firedrill("handout", exercise, "out", *options)
        assert run.returncode == 0, run.stderr
        return firedrill.folder / "out"

    return write


def record(firedrill, *arguments):
    run = firedrill("run", "--json", *arguments)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_hot_key_is_in_the_data_and_the_fix_works_on_it(handout, firedrill):
    out = handout("song-plays", "--student", "ada")
    assert names(out) == [
        "answers.yaml",
        "data",
        "evidence.html",
        "evidence.txt",
        "scenario.yaml",
        "ticket.md",
    ]
    for name in ("answers.yaml", "evidence.txt", "scenario.yaml", "ticket.md"):
        text = (out / name).read_text()
        assert not SPOILERS.search(text) and "skew" not in text.lower(), name
    slow = record(firedrill, out / "scenario.yaml")
    fixed = record(firedrill, out / "scenario.yaml", "--conf", "spark.sql.adaptive.enabled=true")
    assert slow["findings"][0]["cause"] == "data_skew"
    assert fixed["runs"][0]["duration_ms"] < 360_000 < slow["runs"][0]["duration_ms"]
    page = (out / "evidence.html").read_text()
    assert slow["findings"][0]["fixes"][0] not in page and "large share of all plays" not in page


@pytest.mark.parametrize(
    ("exercise", "cause", "actions"),
    [
        ("claims-mart", "permission", ["grant: {object: main.mart, to: claims_etl}", "repair: claims"]),
        ("harvest-forecast", "library_conflict", ["remove_library: cropkit", "repair: harvest"]),
    ],
)
def test_events_become_settings_that_actions_can_undo(handout, firedrill, exercise, cause, actions):
    scenario = handout(exercise) / "scenario.yaml"
    assert "program: |" in scenario.read_text()
    assert "BLOCKER" not in scenario.with_name("evidence.txt").read_text()
    assert not SPOILERS.search(scenario.read_text()) and "events" not in scenario.read_text()
    assert record(firedrill, scenario)["findings"][0]["cause"] == cause
    then = [word for action in actions for word in ("--then", action)]
    assert record(firedrill, scenario, *then)["runs"][0]["result"] == "SUCCESS"


def test_a_history_becomes_its_last_run(handout, firedrill):
    runs = record(firedrill, handout("loyalty-points") / "scenario.yaml")["runs"]
    assert [run["result"] for run in runs] == ["FAILED"]


def test_the_guides_exercise_keeps_its_bad_row_and_its_template_can_be_graded(handout, firedrill):
    firedrill.write("guide.yaml", re.search(r"```yaml\n(.*?)```", GUIDE.read_text(), re.S)[1])
    assert firedrill("test", "guide.yaml").returncode == 0
    out = handout("guide.yaml", "--student", "007")
    error = record(firedrill, out / "scenario.yaml")["runs"][0]["tasks"][0]["attempts"][0]["error"]
    assert error["line"] == 2 and "waived" in error["message"]

    def score():
        return json.loads(
            firedrill("grade", "guide.yaml", out / "answers.yaml", "--format", "gradescope").stdout
        )["score"]

    assert score() == 0
    (out / "answers.yaml").write_text((out / "answers.yaml").read_text().replace("  line:\n", "  line: 2\n"))
    assert score() == 1


def test_a_fault_that_is_no_state_leaves_the_scenario_out(firedrill):
    run = firedrill("handout", "river-levels", "out")
    assert run.returncode == 0 and "strikes while a job runs" in run.stderr
    assert "scenario.yaml" not in names(firedrill.folder / "out")


def test_programs_and_modules_go_along_but_the_solution_does_not(handout, firedrill):
    firedrill.write("job.py", "import helper\nprint(1 / helper.n)\n")
    firedrill.write("helper.py", "n = 0\n")
    firedrill.write("mended.py", "print(0)\n")
    firedrill.write(
        "files.yaml",
        """
        program: {file: job.py}
        python_path: [.]
        variants: {mended: {program: {file: mended.py}}}
        exercise: {questions: [{id: line, ask: "Where?", answer: error.line}]}
        """,
    )
    assert [name for name in names(handout("files.yaml")) if name.endswith(".py")] == ["helper.py", "job.py"]


def test_an_exam_has_no_scenario_and_hints_are_on_request(handout):
    out = handout("small.yaml", "--exam", "--hints")
    assert names(out) == ["answers.yaml", "evidence.html", "evidence.txt", "hints.html", "ticket.md"]


@pytest.mark.parametrize(
    ("roster", "folders"),
    [
        ("ada\n\n bo \nADA\n# dropped\ncy", ["ada", "bo", "cy"]),
        ('\ufeffName,Student ID\r\n"Doe, ""A""",007\r\nZoë,8\r\n,\r\n', ["007", "8"]),
        ("Last;E-mail\nx;a@example.com\n", ["a@example.com"]),
        ("../up\n/etc/x\n..\na/b\na b\n", ["_.", "_._up", "_etc_x", "a_b", "a_b+2"]),
    ],
)
def test_rosters(handout, firedrill, roster, folders):
    (firedrill.folder / "class.csv").write_bytes(roster.encode())
    out = handout("small.yaml", "--roster", "class.csv", "--exam")
    assert names(out) == folders and names(firedrill.folder) == ["class.csv", "out", "small.yaml"]
    assert len({(out / folder / "evidence.txt").read_text() for folder in folders}) == len(folders)


def test_a_roster_line_without_an_id_is_named(firedrill):
    firedrill.write("class.csv", "name,id\nada,1\nbo,\n")
    run = firedrill("handout", "payslips", "out", "--roster", "class.csv")
    assert run.returncode == 2 and run.stderr.startswith("class.csv:3:1: column 2")


def test_nothing_is_overwritten(handout, firedrill):
    mine = firedrill.write("out/answers.yaml", "mine")
    run = firedrill("handout", "small.yaml", "out")
    assert run.returncode == 2 and "exists already" in run.stderr
    assert mine.read_text() == "mine" and names(mine.parent) == ["answers.yaml"]


def test_the_autograder_marks_a_submission(handout, firedrill):
    handout("small.yaml", "--format", "gradescope").rename(firedrill.folder / "source")
    firedrill.write("submission/answers.yaml", "{student: ada, answers: {task: t, pick: a and b}}")
    results = firedrill.write("results/results.json", "")
    path = f"{firedrill.path.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [firedrill.folder / "source/run_autograder"],
        env={"AUTOGRADER": firedrill.folder, "PATH": path},
        check=True,
    )
    assert json.loads(results.read_text())["score"] == 2


def test_moodle_xml(handout, firedrill):
    quiz = ElementTree.parse(handout("small.yaml", "--format", "moodle") / "moodle.xml").getroot()
    assert [each.get("type") for each in quiz] == [
        "category",
        "description",
        "numerical",
        "shortanswer",
        "multichoice",
    ]
    shown = quiz[1].findtext("questiontext/text")
    assert "<b>" not in shown and "A <b>ticket</b> & more ]]>" in html.unescape(shown)
    seconds = record(firedrill, "small.yaml")["runs"][0]["duration_ms"] / 1000
    assert float(quiz[2].findtext("answer/text")) == pytest.approx(seconds)
    assert float(quiz[2].findtext("answer/tolerance")) == pytest.approx(seconds / 10)
    assert [answer.get("fraction") for answer in quiz[4].findall("answer")] == ["50", "50", "-50"]
