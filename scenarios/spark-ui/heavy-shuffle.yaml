title: The job spends its time moving rows between stages
about: >
  Two reports come from one join of deduplicated orders, and each write runs that join again, so every order
  crosses the network four times. Spark's optimizer moves filters and drops unused columns by itself where
  it can. Here it cannot: the filters may not pass dropDuplicates, whose choice of rows they would change,
  and the writes ask for every column.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 8

data:
  s3://crm/customers/:
    rows: 20e6
    columns:
      customer_id: {sequence: 0}
      country: {choice: [BR, DE, IN, JP, US]}
  s3://shop/orders/:
    rows: 400e6
    columns:
      order_id: {sequence: 1}
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      status: {choice: {delivered: 8, returned: 1, lost: 1}}
      note: {length: 200}

program: |
  orders = spark.read.parquet("s3://shop/orders/")
  customers = spark.read.parquet("s3://crm/customers/")
  joined = orders.dropDuplicates(["order_id"]).join(customers, "customer_id")
  for status in ("returned", "lost"):
      joined.filter(F.col("status") == status).write.parquet(f"s3://reports/{status}/")

expect:
  - run.result = 'SUCCESS'
