import json
import re
from pathlib import Path

import pytest

DRILLS = sorted((Path(__file__).parents[2] / "scenarios").rglob("*.yaml"))


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def record_of(firedrill, *arguments):
    run = firedrill("run", "--json", *arguments)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_starter_passes_with_its_variant(firedrill):
    assert firedrill("new", "sales").stdout.endswith("firedrill run sales.yaml\n")
    assert firedrill("test", "sales").stdout.endswith("2 passed, 0 failed\n")


def test_faults_in_the_starters_comments_all_fire(firedrill):
    firedrill("new", "s.yaml")
    text = (firedrill.folder / "s.yaml").read_text()
    firedrill.write("s.yaml", re.sub(r"^# (events:|  - )", r"\1", text, flags=re.M))
    record = json.loads(firedrill("run", "s.yaml", "--json").stdout)
    assert {"missing_file", "unstable", "slow_node"} <= {finding["cause"] for finding in record["findings"]}


def test_copy_follows_its_program(firedrill):
    firedrill("new", "día 1/my cast", "--from", "bad-cast")
    folder = firedrill.folder / "día 1"
    assert names_in(folder) == ["my cast.yaml", "my_cast.py"]
    attempt = record_of(firedrill, folder / "my cast.yaml")["runs"][0]["tasks"][0]["attempts"][0]
    assert (attempt["error"]["condition"], attempt["error"]["file"]) == ("CAST_INVALID_INPUT", "my_cast.py")

    (folder / "my_cast.py").write_text("print('mine')\n")
    record = json.loads(firedrill("run", "--json", folder / "my cast.yaml").stdout)
    assert record["runs"][0]["tasks"][0]["attempts"][0]["stdout"] == "mine\n"


@pytest.mark.parametrize("drill", DRILLS, ids=lambda drill: drill.stem)
def test_every_copy_loads_and_keeps_its_comments(firedrill, drill):
    assert firedrill("new", "mine", "--from", drill.stem).returncode == 0
    texts = {file.name: file.read_text() for file in firedrill.folder.iterdir()}
    assert all(name in texts["mine.yaml"] for name in texts if name != "mine.yaml")
    assert all(comment in "".join(texts.values()) for comment in re.findall(r" # .*", drill.read_text()))
    # A mistake makes the loader read every variant, and spares the run.
    refusal = firedrill("run", "mine.yaml", "--then", "run: no-such-job").stderr
    assert re.fullmatch(r"--then:1:6: there is no job .*\n", refusal)


@pytest.mark.parametrize("existing", ["mine.yaml", "mine.py"])
def test_nothing_is_replaced(firedrill, existing):
    file = firedrill.write(existing, "precious")
    run = firedrill("new", "mine", "--from", "bad-cast")
    assert (run.returncode, run.stderr.partition(":")[0]) == (2, existing)
    assert (names_in(firedrill.folder), file.read_text()) == ([existing], "precious")


def test_nothing_is_written_through_a_link(firedrill):
    (firedrill.folder / "mine.yaml").symlink_to("elsewhere")
    assert firedrill("new", "mine").returncode == 2
    assert names_in(firedrill.folder) == ["mine.yaml"]


def test_unknown_drill(firedrill):
    run = firedrill("new", "mine", "--from", "bad-kast")
    assert run.returncode == 2
    assert "did you mean 'bad-cast'?" in run.stderr
    assert names_in(firedrill.folder) == []
