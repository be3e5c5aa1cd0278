"""What each kind of column holds, and what the events do to the rows."""

import json

import pytest

DATA = """\
data:
  main.crm.customers: {rows: 500, columns: {id: {type: int, sequence: 100}}}
  main.shop.orders:
    rows: 20_000
    files: 8
    columns:
      id: {sequence: 1}
      customer: {references: {data: main.crm.customers, column: id}}
      product: {between: [1, 1000], zipf: 1}
      country: {choice: {US: 6, DE: 3, null: 1}}
      qty: {type: int, between: [1, 9], nulls: 10%}
      qty_text: {sql: cast(qty as string)}
      price: {type: "decimal(5,2)", between: [0.5, 2]}
      height: {normal: {mean: 170, stddev: 10}}
      day: {dates: [2024-02-27, 2024-03-01]}
      note: {length: [3, 12]}
"""


def query(scenario, items, events="", data=DATA, *options):
    program = f'print(spark.sql("""SELECT to_json(struct({items})) FROM main.shop.orders""").first()[0])'
    text = f"{data}events: [{events}]\nprogram: {json.dumps(program)}\n"
    return list(json.loads(scenario(text).output(*options)).values())


def test_columns_hold_what_they_declare(scenario):
    facts = {
        "count(distinct id)": 20_000,
        "array(min(id), max(id))": [1, 20_000],
        "array(min(customer), max(customer))": [100, 599],
        "count_if(product = 1) / count(*)": pytest.approx(1 / 7.485, rel=0.06),  # The 1000th harmonic number.
        "count_if(product = 2) / count(*)": pytest.approx(0.5 / 7.485, rel=0.08),
        "count_if(country = 'US')": pytest.approx(12_000, rel=0.03),
        "count(country)": pytest.approx(18_000, rel=0.02),
        "count(qty)": pytest.approx(18_000, rel=0.02),
        "array(min(qty), max(qty))": [1, 9],
        "every(qty_text <=> string(qty))": True,
        "array(min(price), max(price))": [0.5, 2],
        "array(avg(height), stddev(height))": pytest.approx([170, 10], abs=0.3),
        "sort_array(collect_set(day))": ["2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01"],
        "array(min(length(note)), max(length(note)))": [3, 12],
        "every(note rlike '^[a-z2-7]+$')": True,
    }
    assert dict(zip(facts, query(scenario, ", ".join(facts)), strict=True)) == facts


def test_a_value_depends_on_seed_column_and_row_alone(scenario):
    checksum = "sum(hash(id, qty, note))"
    rearranged = DATA.replace("files: 8", "files: 3").replace(
        "      product:", "      other: {length: 4}\n      product:"
    )
    original = query(scenario, checksum)
    assert query(scenario, checksum, "", rearranged) == original
    assert query(scenario, checksum, "", DATA, "--seed", "1") != original


def test_hot_keys_take_exactly_their_rows_from_all_files(scenario):
    events = (
        "hot_key: {data: main.shop.orders, column: customer, value: -1, rows: 5000},"
        "hot_key: {data: main.shop.orders, column: customer, value: null, rows: 801}"
    )
    files_hit = "count(distinct if(customer = -1, (id - 1) div 2500, null))"
    items = f"count(*), count_if(customer = -1), count_if(customer is null), {files_hit}"
    assert query(scenario, items, events) == [20_000, 5000, 801, 8]


@pytest.mark.parametrize("scale", ["1", "1000"])
def test_each_bad_value_is_one_row_at_any_scale(scenario, scale):
    event = "bad_value: {data: main.shop.orders, column: qty_text, value: n/a, file: 2}"
    large = DATA.replace("20_000", "200_000")
    assert query(scenario, "count_if(qty_text = 'n/a')", f"{event}, {event}", large, "--scale", scale) == [2]


def test_added_files_continue_sequences_and_follow_changed_columns(scenario):
    event = "add_files: {data: main.shop.orders, rows: 1000, files: 2, columns: {qty: {value: 77}}}"
    assert query(scenario, "count(distinct id), max(id), count_if(qty_text = '77')", event) == [
        21_000,
        21_000,
        1000,
    ]


def test_malformed_file_fails_the_action_unless_ignored(scenario):
    broken = scenario("""
        data: {/t: {rows: 40, files: 4, columns: {id: {sequence: 0}}}}
        events: [malformed_file: {data: /t, file: 3}]
        program: |
          t = spark.read.parquet("/t")
          print(t.count())
    """)
    error = broken.attempt()["error"]
    assert error["line"] == 2
    assert "part-00003" in error["message"]
    assert broken.output("--conf", "spark.sql.files.ignoreCorruptFiles=true") == "30\n"


def test_event_at_a_time_waits_for_the_virtual_clock(scenario):
    text = """
        start: 2024-03-11 02:00:00
        data: {/t: {rows: 40, files: 4, columns: {id: {sequence: 0}}}}
        events:
          - {at: 1h, delete_file: {data: /t, file: 0}}
          - {at: 2024-03-11 04:00:00, add_files: {data: /t, rows: 5}}
        program: |
          import time
          for _ in range(3):
              print(spark.read.parquet("/t").count())
              time.sleep(3600)
    """
    assert scenario(text).output().split() == ["40", "30", "35"]
