"""Each operator reports the same work whether its rows all exist or each stands for many."""

import pytest

SCENARIO = """
cluster:
  spark_conf:
    spark.sql.adaptive.enabled: false
    spark.sql.shuffle.partitions: 8
    spark.sql.autoBroadcastJoinThreshold: -1
data:
  s3://shop/customers/:
    rows: 100_000
    files: 2
    columns:
      customer: {sequence: 0}
      country: {choice: [US, DE, JP]}
  s3://shop/items/:
    rows: 20_000
    columns:
      item: {sequence: 1}
  s3://shop/orders/:
    rows: 400_000
    files: 4
    columns:
      id: {sequence: 0}
      customer: {references: {data: s3://shop/customers/, column: customer}}
      item: {references: {data: s3://shop/items/, column: item}}
      product: {between: [1, 5000]}
      day: {dates: [2024-01-01, 2024-01-31]}
      amount: {normal: {mean: 50, stddev: 8}}
events:
  - hot_key: {data: s3://shop/orders/, column: customer, value: 0, rows: 100_000}
program: |
  for name in ["customers", "items", "orders"]:
      spark.read.parquet(f"s3://shop/{name}/").createTempView(name)
  spark.sql("QUERY").write.parquet("s3://out/")
"""

QUERIES = {
    "join": "SELECT id, country FROM orders JOIN customers USING (customer)",
    "join_on_a_computed_key": "SELECT id FROM orders o JOIN customers c ON abs(o.customer) = abs(c.customer)",
    "join_then_group": "SELECT /*+ BROADCAST(c) */ c.customer, sum(amount) AS s FROM orders o"
    " JOIN customers c ON o.customer = c.customer GROUP BY 1",
    "group_then_join": "SELECT id, n"
    " FROM orders JOIN (SELECT product, sum(amount) AS n FROM orders GROUP BY 1) USING (product)",
    "join_to_a_whole_table": "SELECT id FROM orders JOIN items USING (item)",
    "join_to_a_range": "SELECT o.id FROM orders o JOIN range(5001) r ON product = r.id",
    "few_groups": "SELECT day, avg(amount) AS a FROM orders GROUP BY day",
    "fixed_domain": "SELECT product, sum(amount) AS n FROM orders GROUP BY product",
    "two_domains": "SELECT DISTINCT product, day FROM orders",
    "all_distinct": "SELECT DISTINCT amount FROM orders",
    "count_distinct": "SELECT day, count(DISTINCT customer) AS n FROM orders GROUP BY day",
    "rollup": "SELECT day, customer, count(*) AS n FROM orders GROUP BY ROLLUP (day, customer)",
    "lists": "SELECT customer, collect_list(amount) AS l FROM orders GROUP BY customer",
    "sets": "SELECT day, collect_set(id) AS l FROM orders GROUP BY day",
    "exploded_lists": "SELECT explode(l)"
    " FROM (SELECT day, collect_list(amount) AS l FROM orders GROUP BY day)",
    "top_of_groups": "SELECT id"
    " FROM (SELECT *, row_number() OVER (PARTITION BY day ORDER BY amount) AS r FROM orders) WHERE r <= 3",
    "latest_of_keys": "SELECT id"
    " FROM (SELECT *, row_number() OVER (PARTITION BY customer ORDER BY id) AS r FROM orders) WHERE r = 1",
    "sort": "SELECT id, amount FROM orders ORDER BY amount",
    "small_limit": "SELECT id FROM orders LIMIT 20",
    "large_limit": "SELECT id FROM orders ORDER BY amount LIMIT 50000",
}
TOLERANCES = {"shuffle_write_records": 0.1, "output_records": 0.1, "shuffle_write_bytes": 0.2}


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_moves_as_much_at_any_scale(scenario, name):
    drill = scenario(SCENARIO.replace("QUERY", QUERIES[name]))
    whole, scaled = (drill.attempt("--scale", scale)["stages"] for scale in (1, 100))
    for metric, tolerance in TOLERANCES.items():
        expected, actual = ([stage["summary"][metric]["total"] for stage in run] for run in (whole, scaled))
        assert actual == pytest.approx(expected, rel=tolerance), metric
