"""A scenario gives the same picture whether its rows exist or are stood for."""

import pytest

SHOP = """\
cluster:
  spark_conf:
    spark.sql.shuffle.partitions: 8
    spark.sql.autoBroadcastJoinThreshold: -1
    # At the default of 1 MB, these partitions would lie on the edge of being merged.
    spark.sql.adaptive.coalescePartitions.minPartitionSize: 64KB
data:
  /customers:
    rows: 200_000
    files: 2
    columns:
      customer_id: {sequence: 0}
      country: {choice: [BR, DE, JP]}
  /orders:
    rows: 1_000_000
    files: 8
    columns:
      order_id: {sequence: 1}
      customer_id: {references: {data: /customers, column: customer_id}}
      qty: {type: int, between: [1, 9]}
      note: {length: 16}
events:
  - hot_key: {data: /orders, column: customer_id, value: 4321, rows: 300_000}
program: |
  orders, customers = spark.read.parquet("/orders"), spark.read.parquet("/customers")
"""
PROGRAMS = {
    "skewed join": 'orders.join(customers, "customer_id").write.parquet("/out")',
    "group by category": 'orders.join(customers, "customer_id").groupBy("country").sum("qty").collect()',
    "group by key": 'orders.groupBy("customer_id").sum("qty").write.parquet("/out")',
    "sorted": 'orders.filter("order_id < 600000 and order_id % 2 = 0").sort("note").write.parquet("/out")',
}


@pytest.mark.parametrize("last_line", PROGRAMS.values(), ids=PROGRAMS)
def test_same_stages_at_scale_1_and_100(scenario, last_line):
    shop = scenario(f"{SHOP}  {last_line}\n")
    whole, scaled = (shop.attempt("--scale", scale) for scale in ("1", "100"))
    assert whole["result"] == scaled["result"] == "SUCCESS"
    assert [stage["operators"] for stage in scaled["stages"]] == [
        stage["operators"] for stage in whole["stages"]
    ]
    for expected, stage in zip(whole["stages"], scaled["stages"], strict=True):
        assert len(stage["tasks"]) == pytest.approx(len(expected["tasks"]), rel=0.1)
        assert stage["duration_ms"] == pytest.approx(expected["duration_ms"], rel=0.2)
        for metric, summary in expected["summary"].items():
            if metric.endswith(("_records", "_bytes")):
                # A written file's size is estimated from a sample, which misjudges a small file's dictionary.
                tolerance = 0.1 if metric.endswith("_records") else 0.3 if metric == "output_bytes" else 0.2
                actual = stage["summary"][metric]["total"]
                assert actual == pytest.approx(summary["total"], rel=tolerance), (stage["id"], metric)


def test_default_scale_keeps_two_million_rows_and_small_tables_whole(scenario):
    text = """
        data:
          /large: {rows: 2_000_000_001, files: 3, columns: {id: {sequence: 0}}}
          /small: {rows: 99_999, columns: {id: {sequence: 0}}}
        program: print(spark.read.parquet("/large").count(), spark.read.parquet("/small").count())
    """
    attempt = scenario(text).attempt()
    assert attempt["stdout"] == "200000 99999\n"
    assert max(stage["summary"]["input_records"]["total"] for stage in attempt["stages"]) == 2_000_000_001


def test_default_scale_counts_rows_that_arrive_later(scenario):
    text = """
        data: {/t: {rows: 10, columns: {id: {sequence: 0}}}}
        events: [add_files: {data: /t, rows: 3e9, files: 2}]
        program: print(spark.read.parquet("/t").count())
    """
    assert scenario(text).output() == "300010\n"
