import os
import pty
import select
import shlex
import shutil
import subprocess

import pytest

MINE = """
program: print(1)
variants:
  wide: {about: "Costs: more"}
  two words $(touch ran): {}
  "steers\\e[2J": {}
"""


@pytest.fixture
def folder(firedrill):
    firedrill.write("my own.yaml", MINE)
    firedrill.write("broken.yaml", "variants: [")
    firedrill.write("shared/data.csv", "")
    firedrill.write("shelf.py", "")
    return firedrill.folder


@pytest.mark.parametrize(
    ("line", "paths", "candidates"),
    [
        ("ex", "nothing", ["explore", "export"]),
        ("--v", "nothing", ["--version"]),
        ("help su", "nothing", ["submit"]),
        ("__", "nothing", []),
        ("nonsense ''", "nothing", []),
        ("run bad-cast --no-", "nothing", ["--no-sandbox", "--no-findings"]),
        ("run stuck", "files", ["stuck-at-199"]),
        ("run --seed 4 --json stuck", "files", ["stuck-at-199"]),
        ("run --seed ''", "nothing", []),
        ("test repair stuck", "files", ["stuck-at-199"]),
        ("quiz addr", "files", ["address-cleaner"]),
        ("quiz stuck", "files", []),
        ("run bad-cast --variant ''", "nothing", ["ansi-off", "try-cast", "all"]),
        ("sql bad-cast 'select 1' --variant ''", "nothing", ["ansi-off", "try-cast"]),
        ("diff repair bad-cast --variant=t", "nothing", ["try-cast"]),
        ("sweep 'my own.yaml' --variant ''", "nothing", ["wide", "two words $(touch ran)"]),
        ("run broken.yaml --variant ''", "nothing", []),
        ("run address-cleaner --variant ''", "nothing", []),
        ("grade --format j", "nothing", ["json", "junit"]),
        ("export bad-cast ''", "folders", []),
        ("submit job.py -- --h", "files", []),
        ("completion ''", "nothing", ["bash", "zsh", "fish"]),
    ],
)
def test_candidates(firedrill, folder, line, paths, candidates):
    run = firedrill("__complete", "--", *shlex.split(line))
    assert (run.returncode, run.stderr) == (0, "")
    assert [offer.split("\t")[0] for offer in run.stdout.splitlines()] == [paths, *candidates]


# What is typed before Tab, and the word that it then ends in.
PRESSES = {
    "expl": "explore",
    "run stuck": "stuck-at-199",
    "run my": "my own.yaml",
    "run bad-cast --conf a=b --no-f": "--no-findings",
    "run bad-cast --variant=tr": "--variant=try-cast",
    "run bad-cast --program main=she": "main=shelf.py",
    "run my\\ own.yaml --variant wi": "wide",
    "run 'my own.yaml' --variant tw": "two words $(touch ran)",
    "run bad-cast --allow-path sh": "shared",
}
SETUP = {
    "bash": (["--norc"], "source <(firedrill completion bash)"),
    "zsh": (["-f"], "bindkey -e; autoload compinit; fpath=($PWD $fpath); compinit -uD"),
}


def environment_for(firedrill, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    return {"PATH": f"{firedrill.path.parent}:{os.environ['PATH']}", "HOME": str(firedrill.folder)}


@pytest.mark.parametrize("shell", SETUP)
def test_pressing_tab(firedrill, folder, shell):
    options, setup = SETUP[shell]
    firedrill.write("_firedrill", firedrill("completion", "zsh").stdout)
    keys = f'{setup}\nlast() {{ printf "%s\\n" "${{@: -1}}" >> words; }}\n'
    keys += "".join(f"firedrill {typed}\t\x01last \n" for typed in PRESSES) + "exit\n"
    environment = environment_for(firedrill, shell)
    ours, theirs = pty.openpty()
    terminal = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(
        ["timeout", "-sKILL", "60", shell, *options],
        cwd=folder,
        env=environment,
        start_new_session=True,
        **terminal,
    ) as process:
        os.write(ours, keys.encode())
        while process.poll() is None:
            if select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert [word.rstrip("/") for word in (folder / "words").read_text().splitlines()] == [*PRESSES.values()]
    assert not (folder / "ran").exists()


def test_fish(firedrill, folder):
    script = "firedrill completion fish | source; for line in $argv; complete -C $line; end"
    command = ["fish", "--no-config", "-c", script, *(f"firedrill {typed}" for typed in PRESSES)]
    printed = subprocess.check_output(command, cwd=folder, env=environment_for(firedrill, "fish"), text=True)
    assert [line.split("\t")[0].rstrip("/") for line in printed.splitlines()] == [*PRESSES.values()]
