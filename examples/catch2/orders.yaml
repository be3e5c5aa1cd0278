title: A fifth of the orders belong to one customer
scale: 10_000
cluster: {node_type_id: m5d.2xlarge, num_workers: 4}

data:
  s3://shop/orders/:
    rows: 500e6
    files: 100
    columns:
      customer_id: {sequence: 1}
      note: {type: string, length: 80}

events:
  - hot_key: {data: s3://shop/orders/, column: customer_id, value: 0, rows: 100e6}

program: |
  orders = spark.read.parquet("s3://shop/orders/")
  orders.repartition(200, "customer_id").write.parquet("s3://out/orders/")

variants:
  round-robin:
    program: |
      orders = spark.read.parquet("s3://shop/orders/")
      orders.repartition(200).write.parquet("s3://out/orders/")
