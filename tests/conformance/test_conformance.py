from pathlib import Path

import check
import corpus
import pytest

ROOT = Path(__file__).parent


@pytest.mark.parametrize("case", corpus.find_cases(ROOT, []), ids=lambda case: corpus.case_name(ROOT, case))
def test_case_does_what_spark_did(firedrill, monkeypatch, case):
    monkeypatch.setenv("TZ", "UTC")
    assert check.check(str(firedrill.path), ROOT, case, timeout=120) == []
