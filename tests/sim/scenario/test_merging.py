"""YAML's own features, and how variants and `extends` merge."""

BASE = """\
cluster: {spark_conf: {app.a: 1, app.b: 2}}
data:
  /t: {rows: 40, files: 4, columns: {id: {sequence: 0}}}
events:
  - delete_file: {data: /t, file: 0}
program: |
  print(spark.conf.get("app.a", "none"), spark.conf.get("app.b"), spark.read.parquet("/t").count())
expect: [stdout = '1 2 30\\n']
"""
CHANGE = """\
cluster: {spark_conf: {app.a: null}}
events:
  - delete_file: {data: /t, file: 1}
expect: [stdout = 'none 2 20\\n']
"""


def test_variant_merges_maps_deletes_nulls_appends_events_and_replaces_lists(scenario):
    both = scenario(BASE + "variants:\n  v:\n" + "".join(f"    {line}\n" for line in CHANGE.splitlines()))
    assert both.output() == "1 2 30\n"
    assert both.record("--variant", "v")["expectations"] == [
        {"text": "stdout = 'none 2 20\\n'", "holds": True}
    ]


def test_extends_merges_as_a_variant_does(scenario):
    assert scenario("extends: base.yaml\n" + CHANGE, {"base.yaml": BASE}).output() == "none 2 20\n"


def test_extends_a_drill(scenario):
    record = scenario("extends: filter-on-a-cast\nexpect: [error.line = 4]\n").record()
    assert record["expectations"][0]["holds"]


def test_command_line_wins(scenario):
    assert (
        scenario(BASE + "variants: {v: {expect: null}}").output("--variant", "v", "--conf", "app.b=x=y")
        == "1 x=y 30\n"
    )


def test_bom_and_crlf_change_nothing(scenario):
    plain = scenario(BASE).record()
    assert scenario(b"\xef\xbb\xbf" + BASE.replace("\n", "\r\n").encode()).record() == plain


def test_scalars_stay_as_written(scenario):
    text = """
        cluster: {spark_conf: {app.version: 1.10}}
        data:
          /t: {rows: 010, columns: {country: {choice: [NO]}, zip: {value: 01234}, at: {value: 12:30}}}
        program: |
          t = spark.read.parquet("/t")
          print(spark.conf.get("app.version"), t.count(), *t.first())
    """
    assert scenario(text).output() == "1.10 10 NO 01234 12:30\n"


def test_merge_keys(scenario):
    text = """
        data:
          /a: &small {rows: 3, columns: {id: {sequence: 0}}}
          /b: &large {rows: 5, <<: *small}
          /c: {<<: [*large, *small]}
        program: print(*(spark.read.parquet(path).count() for path in ("/a", "/b", "/c")))
    """
    assert scenario(text).output() == "3 5 5\n"
