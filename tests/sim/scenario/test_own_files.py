"""A scenario reads the user's files only inside its folder, and never changes them."""

import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

COUNT_LINES = "program: print(spark.read.text('/mine').count())\n"


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "lines.txt").write_text("a\nb\n")
    return folder


def test_absolute_path_needs_permission(scenario, outside):
    own = scenario(f"data: {{/mine: {{from: {outside}}}}}\n" + COUNT_LINES)
    assert "--allow-path" in own.rejection()
    assert own.output("--allow-path", outside) == "2\n"


@pytest.mark.parametrize(
    "key", ["data: {{/mine: {{from: {}}}}}", "python_path: [{}]", "extends: {}/lines.txt"]
)
def test_dots_cannot_leave_the_folder(scenario, outside, key):
    assert (
        "outside the scenario's folder"
        in scenario(COUNT_LINES + key.format(f"../{outside.name}")).rejection()
    )


@pytest.mark.parametrize(("link", "target"), [("own", "."), ("own/sub", "."), ("own/a.txt", "lines.txt")])
def test_links_cannot_leave_the_folder(scenario, outside, link, target):
    own = scenario("data: {/mine: {from: own}}\n" + COUNT_LINES)
    (own.folder / link).parent.mkdir(exist_ok=True)
    (own.folder / link).symlink_to(outside / target)
    assert "outside the scenario's folder" in own.rejection()


def test_link_within_the_folder_is_followed(scenario):
    own = scenario("data: {/mine: {from: link}}\n" + COUNT_LINES, {"real/a.txt": "a\n"})
    (own.folder / "link").symlink_to("real")
    assert own.output() == "1\n"


def test_spark_does_not_see_the_host(scenario, outside):
    error = scenario(f"program: spark.read.text('file://{outside}/lines.txt')").attempt()["error"]
    assert error["condition"] == "PATH_NOT_FOUND"


def test_nothing_on_the_host_changes(scenario, tmp_path):
    text = f"""
        python_path: [src]
        data:
          /mine: {{from: own}}
        events:
          - delete_file: {{data: /mine, file: 0}}
          - bad_value: {{data: /mine, column: id, value: 99, file: 1}}
        program: |
          import helper
          print([row.id for row in spark.read.parquet("/mine").collect()])
          for path in "/mine", "own", "{tmp_path}/own", "file://{tmp_path}/new":
              spark.range(helper.ROWS).write.mode("overwrite").parquet(path)
          print(spark.read.parquet("/mine").count())
    """
    files = {"own/a.parquet": parquet(id=[1]), "own/b.parquet": parquet(id=[2]), "src/helper.py": "ROWS = 7"}
    own = scenario(text, files)
    before = contents(own.folder)
    assert own.output() == "[99]\n7\n"
    assert contents(own.folder) == before


def test_sample_is_scaled_up(scenario):
    text = """
        data: {/mine: {from: sample.parquet, rows: 1e9}}
        program: |
          sample = spark.read.parquet("/mine")
          print(sample.groupBy("kind").count().count(), sample.groupBy("id").count().count())
    """
    sample = parquet(id=list(range(1000)), kind=["a", "b"] * 500)
    attempt = scenario(text, {"sample.parquet": sample}).attempt()
    assert attempt["stdout"] == "2 1000\n"
    by_kind, by_id = (s["summary"] for s in attempt["stages"] if s["summary"]["input_records"]["total"])
    assert by_kind["input_records"]["total"] == 10**9
    assert by_kind["shuffle_write_records"]["total"] < 1000
    assert by_id["shuffle_write_records"]["total"] == pytest.approx(10**9, rel=0.1)


def test_text_sample_is_scaled_up(scenario):
    own = scenario("data: {/mine: {from: a.txt, rows: 4e6}}\n" + COUNT_LINES, {"a.txt": "a\nb\nc\nd\n"})
    attempt = own.attempt()
    assert attempt["stdout"] == "4\n"
    assert attempt["stages"][0]["summary"]["input_records"]["total"] == 4_000_000
