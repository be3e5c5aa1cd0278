from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(HERE.rglob("*.test")), ids=lambda file: file.stem)
def test_statements_get_sparks_answers(firedrill, file):
    run = firedrill("submit", "--master", "local[2]", HERE / "answer.py", file)
    assert run.returncode == 0, run.stderr
    pairs = zip(file.read_text(encoding="utf-8").split("\n\n"), run.stdout.split("\n\n"), strict=True)
    differences = [
        f"{spark}\n---- but firedrill:\n{ours.partition('----')[2].strip()}"
        for spark, ours in pairs
        if spark != ours
    ]
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)
