"""The job service's rules, over seeded random graphs and failures."""

import json
import random

import pytest

FAILURES = {"FAILED", "TIMEDOUT", "UPSTREAM_FAILED"}
UF, EX, RUN = "UPSTREAM_FAILED", "EXCLUDED", None
# By how the dependencies ended: Succeeded, eXcluded, Failed.
COLUMNS = {"S": 0, "SX": 1, "X": 2, "FS": 3, "FSX": 3, "FX": 4, "F": 5}
RUN_IF = {
    "ALL_SUCCESS": (RUN, RUN, EX, UF, UF, UF),
    "AT_LEAST_ONE_SUCCESS": (RUN, RUN, EX, RUN, RUN, UF),
    "NONE_FAILED": (RUN, RUN, EX, UF, UF, UF),
    "ALL_DONE": (RUN, RUN, EX, RUN, RUN, RUN),
    "AT_LEAST_ONE_FAILED": (EX, EX, EX, RUN, RUN, RUN),
    "ALL_FAILED": (EX, EX, EX, EX, EX, RUN),
}


class Graph:
    def __init__(self, key, rng):
        self.key = key
        names = [f"t{number}" for number in range(rng.randint(4, 14))]
        self.parents = {
            name: rng.sample(names[:at], min(at, rng.randint(0, 3))) for at, name in enumerate(names)
        }
        self.rules = {name: rng.choice(list(RUN_IF)) for name in names}
        self.faults = {name: rng.choice(["FAILED", "TIMEDOUT"]) for name in names if rng.random() < 0.25}
        self.tasks = [
            {
                "task_key": name,
                "takes": f"{rng.randint(2, 9)}m",
                "run_if": self.rules[name],
                "depends_on": [{"task_key": parent} for parent in self.parents[name]],
                "timeout_seconds": 60 if self.faults.get(name) == "TIMEDOUT" else 0,
            }
            for name in names
        ]
        rng.shuffle(self.tasks)

    def ancestors(self, name):
        return {each for parent in self.parents[name] for each in {parent} | self.ancestors(parent)}

    def results(self, faults, cells):
        results = {}
        for name, parents in self.parents.items():
            letters = {
                "F" if results[each] in FAILURES else "X" if results[each] == EX else "S" for each in parents
            }
            verdict = RUN
            if parents:
                column = COLUMNS["".join(sorted(letters))]
                cells.add((self.rules[name], column))
                verdict = RUN_IF[self.rules[name]][column]
            results[name] = verdict or faults.get(name, "SUCCESS")
        return results

    def flaky(self, probability):
        failing = [name for name, fault in self.faults.items() if fault == "FAILED"]
        return [{"flaky": {"job": self.key, "task": name, "probability": probability}} for name in failing]

    def mend_and_repair(self):
        edit = {
            "job": self.key,
            "tasks": [{"task_key": name, "timeout_seconds": None} for name in self.faults],
        }
        return [
            {"at": "1d", **action} for action in (*self.flaky(0), {"edit_job": edit}, {"repair": self.key})
        ]


def play(scenario, seed, repair):
    rng = random.Random(seed)
    graphs = [Graph(f"job{number}", rng) for number in range(150)]
    events = [
        event for graph in graphs for event in graph.flaky(1) + (graph.mend_and_repair() if repair else [])
    ]
    text = json.dumps({"jobs": {graph.key: {"tasks": graph.tasks} for graph in graphs}, "events": events})
    return zip(graphs, scenario(text).record()["runs"], strict=True)


@pytest.mark.parametrize("seed", [1, 2])
def test_run_if_blockers_and_the_result(scenario, seed):
    cells = set()
    for graph, run in play(scenario, seed, repair=False):
        results = graph.results(graph.faults, cells)
        tasks = {task["task_key"]: task for task in run["tasks"]}
        assert {name: task["result"] for name, task in tasks.items()} == results, graph.key

        for name, task in tasks.items():
            assert len(task["attempts"]) == (results[name] not in (UF, EX))
            for attempt in task["attempts"]:
                before = [each for parent in graph.ancestors(name) for each in tasks[parent]["attempts"]]
                assert all(each["start_ms"] + each["duration_ms"] <= attempt["start_ms"] for each in before)

        failed = {name for name, result in results.items() if result in FAILURES}
        assert set(run["blockers"]) == {name for name in failed if not graph.ancestors(name) & failed}
        leaves = set(results).difference(*graph.parents.values())
        assert run["result"] == (
            "FAILED" if leaves & failed else "SUCCESS_WITH_FAILURES" if failed else "SUCCESS"
        )
    assert len(cells) >= 34  # Of the table's 36.


@pytest.mark.parametrize("seed", [3, 4])
def test_repair_reruns_the_unsuccessful_tasks_and_their_dependants(scenario, seed):
    for graph, run in play(scenario, seed, repair=True):
        before, after = graph.results(graph.faults, set()), graph.results({}, set())
        failed = {name for name, result in before.items() if result in FAILURES}
        again = {name for name in before if name in failed or graph.ancestors(name) & failed}
        assert [set(repair["tasks"]) for repair in run["repairs"]] == ([again] if failed else []), graph.key
        assert (run["result"], run["blockers"]) == ("SUCCESS", [])
        for task in run["tasks"]:
            name = task["task_key"]
            assert task["result"] == after[name]
            passes = [0] * (before[name] not in (UF, EX)) + [1] * (name in again and after[name] != EX)
            assert [attempt["repair"] for attempt in task["attempts"]] == passes
