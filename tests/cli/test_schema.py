import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]

DRILLS = {file.stem: file.read_text() for file in sorted((ROOT / "scenarios").rglob("*.yaml"))}


def examples_in(page):
    blocks = re.findall(r"(?<!-->\n)^```yaml\n(.*?)^```", page.read_text(), flags=re.M | re.S)
    others = re.compile(r"^(answers:|resources:|# wrong)", flags=re.M)  # Submissions, bundles and mistakes.
    return {f"{page.stem}-{at}": block for at, block in enumerate(blocks) if not others.search(block)}


EXAMPLES = {
    name: text for page in sorted(ROOT.glob("docs/**/*.md")) for name, text in examples_in(page).items()
}


@pytest.fixture
def schema(firedrill):
    return json.loads(firedrill("schema").stdout)


def errors_in(schema, text):
    document = yaml.load(text, yaml.CSafeLoader)
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(document)]


def test_is_a_schema_that_describes_every_key(schema):
    jsonschema.Draft7Validator.check_schema(schema)
    for part in [schema, *schema["definitions"].values()]:
        assert part["additionalProperties"] is False
        assert all(key["description"] for key in part["properties"].values())


def test_drills_and_examples_are_valid(schema):
    faults = {name: errors_in(schema, text) for name, text in (DRILLS | EXAMPLES).items()}
    assert {name: errors for name, errors in faults.items() if errors} == {}


def test_reference_names_every_key_of_a_scenario_and_an_event(schema):
    page = (ROOT / "docs/scenarios.md").read_text()
    parts = [schema, *(schema["definitions"][name] for name in ["event", "column", "data_entry"])]
    assert [key for part in parts for key in part["properties"] if not re.search(f"`{key}[`:]", page)] == []


def test_null_deletes_at_any_depth(schema):
    variant = (
        "{cluster: {spark_conf: {a: null}, autoscale: null}, data: {/t: null}, jobs: {j: {tasks: null}}}"
    )
    assert errors_in(schema, f"variants: {{a: {variant}, b: null}}") == []


@pytest.mark.parametrize(
    "text",
    [
        "clustr: {}",
        "clusters: {a: {num_worker: 2}}",
        "instance_pools: {a: {node_type: x}}",
        "jars: {'a:b': {'1': {provide: []}}}",
        "access: [{object: a, principal: b, allow: true}]",
        "bundle: {targt: a}",
        "variants: {a: {extends: b}}",
        "data: {/t: {rows: 1, columns: {a: {sequnce: 0}}}}",
        "data: {/t: {rows: 10M, columns: {a: {sequence: 0}}}}",
        "events: [{at: 90, kill_executor: 0}]",
        "events: [{edit_job: {tasks: [{task_key: a, max_retrys: 1}]}}]",
        "events: [{slow_node: {executor: 0}}]",
        "jobs: {main: {tasks: [{task_key: main, run_if: ALL_DONNE}]}}",
        "node_types: {a: {cores: 2, memory: 16}}",
        "exercise: {questions: [{id: a, ask: b, answr: c}]}",
    ],
)
def test_schema_and_loader_both_refuse(schema, scenario, text):
    text = f"program: print(1)\n{text}\n"
    assert errors_in(schema, text)
    assert scenario(text).rejection().startswith("s.yaml:2:")
