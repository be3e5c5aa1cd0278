#include "lab/authoring/new_scenario.hpp"

namespace firedrill::lab {
namespace {

constexpr std::string_view kStarter =
    R"yaml(# A scenario states causes: data, a cluster, a program and faults. What happens comes out of the simulation.
# Only `program` is required. For completion in an editor, run `firedrill schema > firedrill.schema.json`
# and make this the first line of the file: "# yaml-language-server: $schema=firedrill.schema.json"
title: Sales by country
about: A healthy job to start from. The variant hot-key breaks it.
seed: 7                             # the same seed gives the same run

cluster:                            # the keys of a Databricks cluster
  node_type_id: m5d.xlarge
  num_workers: 4
  spark_conf:
    spark.sql.shuffle.partitions: 32

scale: 1000                         # each generated row stands for this many
data:                               # by path, or by a table name such as main.sales.orders
  s3://crm/customers/:
    rows: 20e6
    files: 16
    columns:
      customer_id: {sequence: 0}
      country: {choice: {US: 6, DE: 2, JP: 2}}            # weights, or a plain list
  s3://shop/orders/:
    rows: 100e6
    files: 32
    columns:
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      qty: {type: int, between: [1, 9], nulls: 0.01}      # also dates, normal, length, sql and value

# PySpark, which is given spark, F, dbutils and display. For a file, write `program: {file: job.py}`.
# For several tasks, schedules and retries, write `jobs` in its place.
program: |
  orders = spark.read.parquet("s3://shop/orders/")
  customers = spark.read.parquet("s3://crm/customers/")
  sales = orders.join(customers, "customer_id").groupBy("country").agg(F.sum("qty").alias("qty"))
  sales.orderBy("country").show()

# Faults: one action each, and at most one trigger. To try one, remove its # and the one before `events`.
# events:
#   - {after_line: 1, delete_file: {data: s3://shop/orders/, file: 3}}
#   - {at_stage: {id: 2, progress: 0.5}, kill_executor: 1}
#   - slow_node: {executor: 0, factor: 8}

expect:                             # Spark SQL over the run's record; `firedrill test` checks every variant
  - run.result = 'SUCCESS'
  - size(findings) = 0

variants:                           # each is merged over the scenario; try --variant hot-key, or --variant all
  hot-key:
    about: Half of the orders have one customer, so one task of the join reads half of the rows.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: false}}
    events:
      - hot_key: {data: s3://shop/orders/, column: customer_id, value: 0, rows: 50e6}
    expect:
      - slowest_stage.shuffle_read_records.max > 10 * slowest_stage.shuffle_read_records.median
)yaml";

}  // namespace

NewFile starter_scenario(const std::string& name) { return {name, std::string(kStarter)}; }

}  // namespace firedrill::lab
