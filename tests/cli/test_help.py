"""Help, its examples and docs/cli.md, each held to the commands that the program defines."""

import os
import re
import subprocess
from pathlib import Path

MANUAL = (Path(__file__).resolve().parents[2] / "docs/cli.md").read_text()
ANSWERS = "answers: {version: 3.0.0}\n"
NAMED_FILES = {
    "submit": {"job.py": "import sys; print(sys.argv[1:])\n"},
    "test": {"nightly.yaml": "program: print(spark.range(3).count())\n"},
    "quiz": {"answers.yaml": ANSWERS},
    "grade": {"answers.yaml": ANSWERS, "submissions/ada.yaml": ANSWERS},
}


def help_pages(firedrill):
    commands = re.findall(r"^  ([a-z]+)  +[A-Z]", firedrill("--help").stdout, re.MULTILINE)
    assert {"run", "grade", "completion"} < set(commands)
    return {command: firedrill(command, "--help").stdout for command in commands}


def rows_of(section):
    """Each table row that starts with options: their long names, and its second cell."""
    rows = re.findall(r"^\| (`-.*?) \| (.*?) \|", section, re.MULTILINE)
    return [(set(re.findall(r"--[\w-]+", options)), second) for options, second in rows]


def test_the_examples_of_every_command_run(firedrill):
    environment = {**os.environ, "PATH": f"{firedrill.path.parent}:{os.environ['PATH']}"}
    for command, page in {"": firedrill("--help").stdout, **help_pages(firedrill)}.items():
        examples = page.partition("EXAMPLES:\n")[2]
        assert f"firedrill {command}" in examples
        folder = firedrill.folder / command
        folder.mkdir(exist_ok=True)
        for name, text in NAMED_FILES.get(command, {}).items():
            firedrill.write(folder / name, text)
        shell = ["bash", "-e", "-o", "pipefail", "-c", examples]
        run = subprocess.run(shell, cwd=folder, env=environment, input="", capture_output=True, text=True)
        assert run.returncode == 0, examples + run.stderr


def test_the_manual_has_every_command_and_option_and_no_other(firedrill):
    sections = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", MANUAL, re.MULTILINE))
    shared = rows_of(sections.pop("Shared options"))
    documented = {
        title.strip("`"): {option for options, _ in rows_of(section) for option in options}
        for title, section in sections.items()
    }
    for options, commands in shared:
        for command in commands.split(", "):
            documented[command] |= options
    assert documented == {
        command: set(re.findall(r"^ {2,8}(?:-\w, +)?(--[\w-]+)", page, re.MULTILINE)) - {"--help"}
        for command, page in help_pages(firedrill).items()
    }


def test_help_is_a_command_too(firedrill):
    assert firedrill("help").stdout == firedrill("--help").stdout
    assert "--no-findings" in firedrill("help", "run").stdout


def test_a_mistyped_command_gets_the_nearest(firedrill):
    run = firedrill("explor", "shop-day")
    assert (run.returncode, run.stderr) == (2, "'explor' is not a command; did you mean 'explore'?\n")


def test_no_command_is_bad_usage(firedrill):
    run = firedrill()
    assert (run.returncode, run.stdout, run.stderr) == (2, "", firedrill("--help").stdout)
