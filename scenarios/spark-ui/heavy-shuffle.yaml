title: The job spends its time moving rows between stages
about: >
  Two reports come from one join of deduplicated orders, and each write runs that join again, so every order
  crosses the network twice to be deduplicated, and most cross it again to be joined. Spark's optimizer moves filters and drops unused columns by itself where
  it can. Here it cannot: the filters may not pass dropDuplicates, whose choice of rows they would change,
  and the writes ask for every column.
scale: 5000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 8

data:
  s3://crm/customers/:
    rows: 6e6
    files: 8
    columns:
      customer_id: {sequence: 0}
      country: {choice: [BR, DE, IN, JP, US]}
  s3://shop/orders/:
    rows: 200e6
    columns:
      order_id: {sequence: 1}
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      status: {choice: {delivered: 4, late: 4, returned: 2}}
      note: {length: 200}

program: |
  orders = spark.read.parquet("s3://shop/orders/")
  customers = spark.read.parquet("s3://crm/customers/")
  joined = orders.dropDuplicates(["order_id"]).join(customers, "customer_id")
  for status in ("returned", "late"):
      joined.filter(F.col("status") == status).write.parquet(f"s3://reports/{status}/")

expect:
  - run.result = 'SUCCESS' and aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) > 100 * pow(1024, 3)

variants:
  filter-and-project:
    about: >
      Duplicates are whole copies, so it is safe to filter first, and the reports do not need the notes. The
      program knows both; the optimizer knows neither.
    program: |
      orders = spark.read.parquet("s3://shop/orders/").drop("note")
      customers = spark.read.parquet("s3://crm/customers/")
      for status in ("returned", "late"):
          chosen = orders.filter(F.col("status") == status).dropDuplicates(["order_id"])
          chosen.join(customers, "customer_id").write.parquet(f"s3://reports/{status}/")
    expect:
      - run.result = 'SUCCESS' and aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) < 5 * pow(1024, 3)
  broadcast:
    about: The customers go to every executor, and the join needs no shuffle. The deduplication still does.
    program: |
      orders = spark.read.parquet("s3://shop/orders/")
      customers = spark.read.parquet("s3://crm/customers/")
      joined = orders.dropDuplicates(["order_id"]).join(F.broadcast(customers), "customer_id")
      for status in ("returned", "late"):
          joined.filter(F.col("status") == status).write.parquet(f"s3://reports/{status}/")
    expect:
      - run.result = 'SUCCESS' and aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) < 85 * pow(1024, 3)
  once:
    about: One write, partitioned by status, runs the wide steps once.
    program: |
      orders = spark.read.parquet("s3://shop/orders/")
      customers = spark.read.parquet("s3://crm/customers/")
      joined = orders.dropDuplicates(["order_id"]).join(customers, "customer_id")
      joined.filter(F.col("status").isin("returned", "late")).write.partitionBy("status").parquet("s3://reports/")
    expect:
      - run.result = 'SUCCESS' and aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) < 70 * pow(1024, 3)
