"""The manual against the product: its examples, its links and the names that it uses."""

import functools
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("tests/**/README.md"))]
SOURCE_PATH = r"(cli|cmake|docs|engine|examples|lab|packaging|scenarios|sim|tests|tools|viz)/[a-z0-9_./-]*"


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def code_spans(text):
    return [span for _, span in re.findall(r"(`+)(.+?)\1", text)]


def links(page):
    targets = re.findall(r"\]\(([^) ]+)\)", re.sub(r"(`+).+?\1", "code", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@functools.cache
def variants():
    """Of each drill."""
    drills = ROOT.glob("scenarios/*/*.yaml")
    listed = {file.stem: file.read_text().partition("\nvariants:\n")[2] for file in drills}
    return {name: set(re.findall(r"^  ([\w-]+):", text, re.MULTILINE)) for name, text in listed.items()}


def transcripts(firedrill, *arguments):
    command = [sys.executable, ROOT / "tools/transcripts.py", "--firedrill", firedrill.path, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@each([page for page in MANUAL if "```" in page.read_text()])
def test_examples_do_what_is_shown(firedrill, page):
    run = transcripts(firedrill, page)
    assert run.returncode == 0, run.stdout + run.stderr


@each(PAGES)
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(MANUAL[1:]) - linked == set()


@each(PAGES)
def test_sources_and_make_targets_that_are_named_exist(page):
    for span in code_spans(prose(page)):
        if re.fullmatch(SOURCE_PATH, span):
            assert (ROOT / span).exists(), span
    for target in re.findall(r"(?:^|`|\$ )make ([a-z-]+)", page.read_text(), re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text(), target


def test_commands_in_running_text_have_those_options(firedrill):
    help_of = functools.cache(lambda command: firedrill(command, "--help").stdout)
    for span in {span for page in MANUAL for span in code_spans(prose(page))}:
        if named := re.match(r"(?:build/)?firedrill ([a-z]+)", span):
            assert f"firedrill {named[1]}" in help_of(named[1]), span
            for option in re.findall(r" (--[a-z-]+)", span):
                assert option in help_of(named[1]), span
        if (named := re.search(r"([\w-]+) --variant ([a-z-]+)", span)) and named[1] in variants():
            assert named[2] in {"all", *variants()[named[1]]}, span


def test_the_index_has_every_variant_and_leads_to_a_walk_through():
    rows = re.findall(r"^\| \[`(.+?)`\]\((.+?)#\1\)(.*)", (ROOT / "docs/drills.md").read_text(), re.MULTILINE)
    assert {name: set(code_spans(rest)) for name, _, rest in rows} | {"shop-day": set()} == variants()
    for name, lesson, _ in rows:
        assert re.search(rf"^\$ firedrill \w+ {name}\b", (ROOT / "docs" / lesson).read_text(), re.MULTILINE)


def documented_fields():
    """For each path in the record, its fields, and whether each may be null."""
    fields = {}
    text = (ROOT / "docs/record.md").read_text()
    for places, table in re.findall(r"^(?:At (.*)\n\n)?\| Field .*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        names = re.findall(
            r"`(\w+)(?:\[\])?`(\??)", " ".join(row.split("|")[1] for row in table.splitlines())
        )
        for place in set(code_spans(places)) - {"ATTEMPT"} or [""]:
            path = place.replace("ATTEMPT", "runs[].tasks[].attempts[]")
            fields.setdefault(path, {}).update((name, mark == "?") for name, mark in names)
    return fields


def objects_in(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item, path + "[]")
    elif isinstance(value, dict) and path != "notifications[].payload":
        yield path, value
        for name, inner in value.items():
            yield from objects_in(
                inner, f"{path}.{'METRIC' if path.endswith('.summary') else name}".lstrip(".")
            )


def test_the_record_reference_has_every_field_and_no_other(firedrill):
    documented, seen = documented_fields(), set()
    drills = (
        "stuck-at-199 filter-on-a-cast idempotence excluded-is-normal alerts init-script library-conflicts"
    )
    for drill in drills.split():
        for path, value in objects_in(json.loads(firedrill("run", drill, "--json").stdout)):
            seen.add(path)
            assert value.keys() == documented[path].keys(), path
            assert all(documented[path][name] for name in value if value[name] is None), (path, value)
    assert seen == documented.keys()


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        ("```console\n$ echo one\ntwo\n```", "prints something else"),
        ("```console\n$ seq 3\n1\n3\n```", "prints something else"),
        ("```console\n$ seq 3\n...\n2\n```", "prints something else"),
        ("```console\n$ false\n```", "exits 1"),
        ("```console\n$ true  # exits 2\n```", "exits 0"),
        ("```yaml\nclustre: {}\n```", "exits 2"),
        ("```yaml\nexpect: [1 = 2]\n```", "exits 1"),
        ("```sh\nfiredrill list\n```", "nothing checks this block"),
        ("```text\nfiredrill run x\n```", "nothing checks this block"),
        ("<!-- from: Makefile -->\n```make\nno such line\n```", "this is not in"),
    ],
)
def test_a_wrong_example_is_caught(firedrill, block, fault):
    run = transcripts(firedrill, firedrill.write("page.md", block + "\n"))
    assert run.returncode == 1
    assert fault in run.stdout


def test_an_update_keeps_the_gaps_and_the_prose(firedrill):
    text = "Text.\n```python\n# a.py\nfor n in range(5): print('row', n, 'of', 'abcde'[n] * 9)\n```\n"
    text += "```console\n$ python a.py\n...\nrow {} of ccccccccc\nrow ... ddddddddd\n...\n```\nMore.\n"
    page = firedrill.write("page.md", text.format(7))
    assert transcripts(firedrill, "--update", page).returncode == 0
    assert page.read_text() == text.format(2)
