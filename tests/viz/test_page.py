"""The page of --html, in headless Chromium."""

import json
import os

import pytest
from browser import Browser, find_chromium

PIPELINE = """
    title: Nightly
    data: {/orders: {rows: 4000, files: 4, columns: {qty: {type: string, choice: ["1", "2"]}}}}
    cluster:
      init_scripts: [{workspace: {destination: /init/agent.sh}}]
      libraries: [{pypi: {package: tablekit==1.0.0}}]
    scripts: {/init/agent.sh: {takes: 5s, stderr: agent is up}}
    packages: {tablekit: {1.0.0: {files: {tablekit/__init__.py: ""}}}}
    jobs:
      nightly:
        email_notifications: {on_failure: [oncall@example.com]}
        tasks:
          - {task_key: extract, takes: 5m}
          - task_key: clean
            depends_on: [{task_key: extract}]
            program: |
              orders = spark.read.parquet("/orders")
              typed = orders.select(F.col("qty").cast("int").alias("qty"))
              typed.groupBy("qty").count().show()
          - {task_key: publish, depends_on: [{task_key: clean}], takes: 1m}
    events:
      - {at: 0s, run: nightly}
      - {at: 1h, run: nightly}
      - {at: 2h, bad_value: {data: /orders, column: qty, value: n/a, file: 2}}
      - {at: 3h, run: nightly}
      - {at: 4h, repair: nightly}
"""
SKEWED = """
    scale: 10_000
    cluster: {spark_conf: {spark.sql.adaptive.enabled: false}}
    data: {/t: {rows: 200_000_000, files: 8, columns: {k: {sequence: 0}}}}
    events: [{hot_key: {data: /t, column: k, value: 0, rows: 150_000_000}}]
    program: spark.read.parquet("/t").repartition("k").write.parquet("/out")
    variants: {even: {program: 'spark.read.parquet("/t").repartition(200).write.parquet("/out")'}}
"""
MARKUP = "</script><img src=x onerror=console.log(1)><!--<script>"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = find_chromium()
    if not program:
        assert not os.environ.get("REQUIRE_CHROMIUM"), "REQUIRE_CHROMIUM is set, and there is no Chromium"
        pytest.skip("the page's tests need Chromium: put it on PATH, or name it in CHROMIUM")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(chromium, scenario, tmp_path):
    """Opens a scenario's page, which must log nothing and fetch nothing."""
    file = tmp_path / "report.html"

    def show(text, fragment="", *options):
        done = scenario(text).run("--html", file, *options)
        assert done.returncode == 0, done.stderr
        chromium.open(file, fragment)
        return chromium

    chromium.complaints.clear()
    chromium.requests.clear()
    yield show
    assert chromium.complaints == []
    assert {url.split("#")[0] for url in chromium.requests} - {"data:,"} == {file.as_uri()}


def visit_every_view(page):
    seen = {}
    for label in page.texts(".views a span"):
        page.click(".views a", label)
        assert page.text(".views a[aria-current] span") == label
        seen[page.evaluate("document.querySelector('main').dataset.view")] = page.text()
        assert page.count("img") == 0
    assert not [
        view for view, text in seen.items() if any(word in text for word in ["undefined", "NaN", "[object"])
    ]
    return seen


def test_from_the_matrix_to_the_failed_task_to_its_stage(show):
    page = show(PIPELINE, "#view=runs")
    assert page.texts(".matrix .cell") == [*"✓✓✓", *"✓✓✕", *"✓✓↑"]
    assert page.count(".matrix .band") == 3

    page.click('.cell[aria-label="Run 3, clean: Failed"]')
    assert page.text("h1") == "Task clean"
    assert "CAST_INVALID_INPUT" in page.text(".error h2")
    assert page.texts(".program td:nth-child(2)") == ["lazy", "lazy", "▶ action"]
    assert "recorded the failing step" in page.texts(".program tr")[1]

    page.click("a.button", "Open the failed stage")
    assert page.text("h1").startswith("Stage")
    assert "n/a" in page.text(".error")
    assert sum("Failed" in row for row in page.texts(".tasks tbody tr")) == 4

    views = visit_every_view(page)
    assert "Repair 1" in views["run"]
    assert "agent is up" in views["clusters"]
    assert "tablekit 1.0.0" in views["clusters"]
    assert "oncall@example.com" in views["notifications"]


def test_keys_alone_reach_the_blocker(show):
    page = show(PIPELINE)
    page.press("r")
    assert page.text(".node.blocker strong") == "clean"
    page.press("[")
    assert (page.text("h1"), page.count(".blocker")) == ("Run 2 of nightly", 0)
    page.press("m")
    page.evaluate("document.querySelector('.cell').focus()")
    for key in ["ArrowRight", "ArrowRight", "ArrowDown", "Enter"]:
        page.press(key)
    assert page.evaluate("location.hash") == "#view=task&run=3&task=clean"
    background = "getComputedStyle(document.body).backgroundColor"
    before = page.evaluate(background)
    page.press("d")
    assert page.evaluate(background) != before


def test_scrubber_table_and_variants_of_a_skewed_stage(show):
    page = show(SKEWED, "", "--variant", "all")
    assert page.texts(".variants thead th") == ["as written", "even"]
    page.press("s")
    assert page.text(".readout").startswith("199 of 200 tasks done")
    page.evaluate("document.querySelector('.scrubber input').focus()")
    page.press("Home")
    assert page.text(".readout").startswith("0 of 200")

    assert page.count(".tasks tbody tr") < 20
    page.click(".tasks th button", "Task")
    assert page.text(".tasks tbody td") == "199"
    page.evaluate("document.querySelector('.virtual').scrollTop = 1e9")
    page.settle()
    assert page.texts(".tasks tbody td:first-child")[-1] == "0"

    # The address keeps both the moment and the order.
    page.call("Page.reload")
    page.wait_for(".tasks")
    assert (page.text(".readout strong"), page.text(".tasks tbody td")) == ("0 of 200", "199")


def test_markup_stays_text(show):
    markup = json.dumps(MARKUP)
    select = f"spark.range(1).selectExpr('id as `{MARKUP}`').collect()"
    program = json.dumps(f"print({markup})\n{select}\nraise ValueError({markup})")
    page = show(
        f"title: {markup}\nabout: {markup}\nprogram: {program}\nvariants: {{{markup}: {{}}}}\n",
        "",
        "--variant",
        "all",
    )
    views = visit_every_view(page)
    assert page.text(".title") == MARKUP
    assert all(MARKUP in views[view] for view in ["overview", "variants", "task", "plan"])
    assert page.count("script") == 0


def test_a_link_to_nothing_falls_back_on_what_there_is(show):
    page = show("program: print(1)", "#view=stage&run=9&task=gone&stage=7&variant=x")
    assert page.text("h1").startswith("✓Succeeded")


def test_plan_before_and_after_with_row_counts(show):
    page = show(
        """
        program: |
          thirds = spark.range(0, 9000, 1, 4).filter("id % 3 = 0")
          thirds.groupBy(F.col("id") % 10).count().collect()
        """,
        "#view=plan",
    )
    after = ".columns > :last-child .step"
    rows = dict(zip(page.texts(f"{after}:has(.rows) strong"), page.texts(f"{after} .rows"), strict=True))
    # Each of the 4 map tasks sees all 10 groups.
    assert (rows["Range"], rows["Filter"], rows["Exchange"]) == ("9,000 rows", "3,000 rows", "40 rows")
    assert page.texts(f"{after} .rows")[0] == "10 rows"
    assert page.texts(".changed strong") == ["AQEShuffleRead"]


def test_submit_and_diagnose_write_the_same_stage(chromium, firedrill, tmp_path):
    chromium.complaints.clear()
    program = "print('rows:', spark.range(0, 100, 1, 7).count())"
    assert firedrill.prints(program, "--html", "submit.html", "--event-log", "log") == "rows: 100\n"
    assert firedrill("diagnose", "log", "--html", "diagnose.html").returncode == 0
    chromium.open(tmp_path / "submit.html", "#view=task")
    assert "rows: 100\n" in chromium.texts("pre")
    tables = []
    for name in ["submit.html", "diagnose.html"]:
        chromium.open(tmp_path / name, "#view=stage&stage=0")
        tables.append(chromium.texts(".tasks tbody td:first-child"))
        visit_every_view(chromium)
    assert [sorted(table) for table in tables] == [[*"0123456"]] * 2
    assert chromium.complaints == []
