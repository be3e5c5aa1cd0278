"""The bundled drills: each that has a single run, and then all with their variants."""

import json
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, Setting, Timing, time_once

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"


def single_run_drills(setting: Setting) -> Iterator[tuple[str, Timing]]:
    for file in sorted(SCENARIOS.glob("*/*.yaml")):  # Exercises lie one folder deeper.
        record = json.loads(time_once([setting.firedrill, "run", file, "--json"], setting.folder).stdout)
        if len(record["runs"]) == 1:
            yield file.stem, time_once([setting.firedrill, "run", file], setting.folder)


def figures(setting: Setting) -> Iterator[Figure]:
    drills = dict(single_run_drills(setting))
    slowest = max(drills, key=lambda name: drills[name].seconds)
    largest = max(drills, key=lambda name: drills[name].peak_megabytes)
    seconds, megabytes = drills[slowest].seconds, drills[largest].peak_megabytes
    among = f"of {len(drills)} single-run drills"
    yield Figure(f"The slowest {among}", f"{seconds:.2f} s ({slowest})", "1 s", seconds < 1)
    yield Figure(f"The largest {among}", f"{megabytes:.0f} MB ({largest})", "500 MB", megabytes < 500)

    everything = time_once([setting.firedrill, "test", SCENARIOS], setting.folder)
    cases = everything.stdout.splitlines()[-1].split()[0]
    name = f"All drills, exercises and variants ({cases} cases)"
    yield Figure(name, f"{everything.seconds:.0f} s", "60 s", everything.seconds < 60)
