title: Guest checkouts pile onto one task
about: >
  A campaign brought 300 million orders from guests, who all share customer_id 0. Adaptive execution would
  split their partition, but an old cluster setting turned it off. One task reads nearly 40 GB where the median
  reads 300 MB; both figures hold together only at about 750 shuffle partitions, so the cluster has that many.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 8
  spark_conf:
    spark.sql.adaptive.enabled: false
    spark.sql.shuffle.partitions: 750

data:
  s3://crm/customers/:
    rows: 80e6
    files: 40
    columns:
      customer_id: {sequence: 0}
      country: {choice: {US: 6, DE: 2, JP: 2}}
  s3://shop/orders/:
    rows: 2e9
    files: 400
    columns:
      order_id: {sequence: 1}
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      amount: {type: "decimal(9,2)", between: [1, 900]}
      basket: {length: 118}

events:
  - hot_key: {data: s3://shop/orders/, column: customer_id, value: 0, rows: 300e6}

program: |
  orders = spark.read.parquet("s3://shop/orders/")
  customers = spark.read.parquet("s3://crm/customers/")
  orders.join(customers, "customer_id").write.parquet("s3://shop/orders_with_country/")

expect:
  - run.result = 'SUCCESS' and slowest_stage.output_records.total between 1.98e9 and 2.02e9
  - slowest_stage.shuffle_read_bytes.max / pow(1024, 3) between 36 and 44
  - slowest_stage.shuffle_read_bytes.median / pow(1024, 2) between 270 and 330
  - slowest_stage.elapsed > interval 15 minutes

variants:
  adaptive:
    about: With the override removed, the hot partition is split and the stage ends in minutes.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: null}}
    expect:
      - run.result = 'SUCCESS' and queries[0].plan like '%skew=true%'
      - element_at(stages, -1).elapsed < interval 5 minutes
      - element_at(stages, -1).shuffle_read_bytes.max < pow(1024, 3)
