"""On every bundled drill the first finding is the injected cause, and a fixed variant no longer has it."""

import json
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"

# The drill, the variant with the fault, its cause, and a variant that avoids it. A variant that repairs a
# failed run does not count as one, since that failure is still explained. No cause means no findings.
CASES = [
    ("bad-cast", "", "bad_data", "try-cast"),
    ("count-skips-the-cast", "", "bad_data", None),
    ("filter-on-a-cast", "", "bad_data", "ansi-off"),
    ("where-it-surfaces", "", "code_error", None),
    ("where-it-surfaces", "missing-path", "missing_file", None),
    ("where-it-surfaces", "zero-divisor", "bad_data", None),
    ("where-it-surfaces", "deleted-file", "missing_file", "read-again"),
    ("upstream-blocker", "", "bad_data", None),
    ("excluded-is-normal", "", None, None),
    ("matrix", "", "bad_data", None),
    ("baseline", "", "sudden_slowdown", "more-workers"),
    ("baseline", "small-files", "gradual_slowdown", None),
    ("baseline", "unstable", "unstable", None),
    ("alerts", "", "sudden_slowdown", None),
    ("system-tables", "", "unstable", None),
    ("system-tables", "denied", "permission", None),
    ("retries", "", "unstable", None),
    ("retries", "syntax-error", "code_error", None),
    ("repair", "", "permission", None),
    ("idempotence", "", "permission", None),
    ("shop-day", "", None, None),  # Its hot key costs under half a minute, which is below the thresholds.
    ("stuck-at-199", "", "data_skew", "adaptive"),
    ("guest-checkout", "", "data_skew", "adaptive"),
    ("customer-360", "", "data_skew", "filter-nulls"),
    ("heavy-shuffle", "", "heavy_shuffle", "filter-and-project"),
    ("spill-everywhere", "", "spill", "more-partitions"),
    ("tiny-tasks", "", "tiny_tasks", "adaptive"),
    ("tiny-tasks", "small-files", "tiny_tasks", None),
    ("aqe", "", None, None),
    ("aqe", "skewed-aggregation", "data_skew", "skewed-sum"),
    ("driver-oom", "", "driver_oom", "aggregate-first"),
    ("driver-oom", "max-result-size", "driver_oom", None),
    ("driver-oom", "unresponsive", "driver_oom", None),
    ("executor-oom", "", "executor_oom", "without-the-hot-key"),
    ("executor-oom", "too-many-cores", "executor_oom", "fewer-cores"),
    ("cluster-wont-start", "", "cloud_capacity", "fewer-workers"),
    ("cluster-wont-start", "stockout", "cloud_capacity", "pool"),
    ("cluster-wont-start", "missing-role", "permission", None),
    ("cluster-wont-start", "blocked-subnet", "network", None),
    ("cluster-wont-start", "no-route", "network", None),
    ("cluster-wont-start", "bad-runtime", "invalid_config", None),
    ("cluster-wont-start", "bad-script-path", "invalid_config", None),
    ("cluster-wont-start", "bad-spark-conf", "invalid_config", None),
    ("init-script", "", "init_script", None),
    ("inventory-snapshot", "", "library_conflict", None),
    ("library-conflicts", "", "library_conflict", "unpinned"),
    ("library-conflicts", "attribute-error", "library_conflict", None),
    ("library-conflicts", "incompatible", "library_conflict", "compatible"),
    ("library-conflicts", "no-such-method", "library_conflict", "newer-runtime"),
]


def causes(firedrill, drill, variant):
    run = firedrill(
        "run", *SCENARIOS.glob(f"*/{drill}.yaml"), "--json", *(["--variant", variant] if variant else [])
    )
    assert run.stdout, run.stderr
    return [finding["cause"] for finding in json.loads(run.stdout)["findings"]]


@pytest.mark.parametrize(("drill", "faulty", "cause", "fixed"), CASES)
def test_the_first_finding_is_the_injected_cause(firedrill, drill, faulty, cause, fixed):
    assert causes(firedrill, drill, faulty)[:1] == ([cause] if cause else [])
    if fixed is not None:
        assert cause not in causes(firedrill, drill, fixed)


def test_every_drill_is_in_the_table():
    assert {file.stem for file in SCENARIOS.glob("*/*.yaml")} == {drill for drill, *_ in CASES}
