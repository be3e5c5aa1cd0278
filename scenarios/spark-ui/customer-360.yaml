title: A 35-minute job takes over two hours, and still succeeds
about: >
  A new marketing source adds 380 million events with no customer id. They can match no customer, but a left
  join keeps them, and the shuffle sends every NULL to one task. Adaptive execution is on and does not help:
  the window after the join needs each key whole, so splitting the partition would cost another shuffle.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4

data:
  s3://crm/customers/:
    rows: 30e6
    columns:
      customer_id: {sequence: 1}
      segment: {choice: [new, regular, lapsed]}
  s3://crm/events/:
    rows: 580e6
    columns:
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      happened: {type: timestamp, between: [2024-01-01, 2024-03-11]}
      detail: {length: 120}

events:
  - add_files: {data: s3://crm/events/, rows: 380e6, columns: {customer_id: {value: null}}}

program: |
  from pyspark.sql import Window
  events = spark.read.parquet("s3://crm/events/")
  customers = spark.read.parquet("s3://crm/customers/")
  history = events.join(customers, "customer_id", "left")
  visit = F.row_number().over(Window.partitionBy("customer_id").orderBy("happened"))
  history.withColumn("visit", visit).write.parquet("s3://crm/customer_360/")

expect:
  - run.result = 'SUCCESS'
