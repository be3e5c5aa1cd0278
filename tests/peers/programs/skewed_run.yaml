# Skew, spill, lost executors, a fetch failure, speculation and a failed query, so that every kind of event is logged.
cluster:
  num_workers: 4
  spark_conf:
    spark.sql.adaptive.skewJoin.enabled: false
    spark.speculation: true
data:
  s3://crm/customers/:
    rows: 20_000_000
    files: 8
    columns:
      customer_id: {type: bigint, sequence: 0}
      name: {type: string, length: 20}
  s3://shop/orders/:
    rows: 200_000_000
    files: 40
    columns:
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      note: {type: string, length: 80}
program: |
  orders = spark.read.parquet("s3://shop/orders/")
  customers = spark.read.parquet("s3://crm/customers/")
  orders.join(customers, "customer_id", "left").write.parquet("s3://out/joined/")
  orders.select(F.sum(1 / F.col("customer_id"))).collect()
events:
  - hot_key: {data: s3://shop/orders/, column: customer_id, value: 0, rows: 80_000_000}
  - {at_stage: {id: 2, progress: 0.5}, kill_executor: 1}
  - {at_stage: {id: 6, progress: 0.3}, kill_executor: 2}
