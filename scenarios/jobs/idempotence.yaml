title: The repair worked, and now every order is there twice
about: >
  The task appends a day of orders, and then fails on a schema that it may not write to. A repair runs the
  whole task again, and the append with it: each statement commits wholly or not at all, but a task does
  not. The variants write the same rows in ways that are safe to repeat. Count them with:
  firedrill sql idempotence "SELECT count(*), count(DISTINCT order_id) FROM main.silver.orders"
scale: 10_000  # So the 40 million orders are 4,000 actual rows.

data:
  s3://shop/orders/2024-03-11/:
    rows: 40_000_000
    files: 8
    columns:
      order_id: {type: bigint, sequence: 1}
      cents: {type: int, between: [100, 20000]}

jobs:
  main:
    name: load_orders
    run_as: {service_principal_name: etl}

program: |
  orders = spark.read.parquet("s3://shop/orders/2024-03-11/")
  orders.write.mode("append").saveAsTable("main.silver.orders")
  spark.sql("CREATE OR REPLACE TABLE main.gold.sales AS SELECT count(*) AS orders FROM main.silver.orders")

events:
  - revoke: {object: main.gold, from: etl}
  - {at: 1h, grant: {object: main.gold, to: etl}}
  - {at: 1h5m, repair: main}

expect:
  - run.result = 'SUCCESS' and size(run.repairs) = 1
  - error.condition = 'INSUFFICIENT_PERMISSIONS' and error.line = 3
  - (SELECT orders FROM main.gold.sales) = 2 * 4000
  - (SELECT count(DISTINCT order_id) FROM main.silver.orders) = 4000

variants:
  merge:
    about: MERGE finds each order by its key the second time, and only writes it over itself.
    program: |
      spark.sql("CREATE TABLE IF NOT EXISTS main.silver.orders (order_id BIGINT, cents INT)")
      spark.sql("""
        MERGE INTO main.silver.orders t USING parquet.`s3://shop/orders/2024-03-11/` s ON t.order_id = s.order_id
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *""").show()
      spark.sql("CREATE OR REPLACE TABLE main.gold.sales AS SELECT count(*) AS orders FROM main.silver.orders")
    expect: &once
      - run.result = 'SUCCESS' and size(run.repairs) = 1
      - (SELECT orders FROM main.gold.sales) = 4000
  copy-into:
    about: COPY INTO remembers the files that it has loaded, so the repair reads nothing.
    program: |
      spark.sql("CREATE TABLE IF NOT EXISTS main.silver.orders (order_id BIGINT, cents INT)")
      spark.sql("COPY INTO main.silver.orders FROM 's3://shop/orders/2024-03-11/' FILEFORMAT = PARQUET").show()
      spark.sql("CREATE OR REPLACE TABLE main.gold.sales AS SELECT count(*) AS orders FROM main.silver.orders")
    expect: *once
  checkpoint:
    about: A stream's checkpoint remembers the files too.
    program: |
      orders = spark.readStream.schema("order_id BIGINT, cents INT").parquet("s3://shop/orders/2024-03-11/")
      writer = orders.writeStream.option("checkpointLocation", "s3://shop/checkpoints/orders")
      writer.trigger(availableNow=True).toTable("main.silver.orders").awaitTermination()
      spark.sql("CREATE OR REPLACE TABLE main.gold.sales AS SELECT count(*) AS orders FROM main.silver.orders")
    expect: *once
  transaction-id:
    about: An append that names its writer and version is passed over when it comes again.
    program: |
      orders = spark.read.parquet("s3://shop/orders/2024-03-11/")
      orders.write.options(txnAppId="load_orders", txnVersion=20240311).mode("append").saveAsTable("main.silver.orders")
      spark.sql("CREATE OR REPLACE TABLE main.gold.sales AS SELECT count(*) AS orders FROM main.silver.orders")
    expect: *once
