title: 199 of 200 tasks are done, and the cluster sits idle
about: >
  Clicks on pages without a product carry product_id -1. A join sends all rows of one key to one task, so
  that task works alone for over ten minutes after the others have finished in seconds. Compare the
  median with the max in the slowest stage.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 8
  spark_conf: {spark.sql.adaptive.enabled: false}

data:
  s3://catalog/products/:
    rows: 20e6
    files: 16
    columns:
      product_id: {sequence: -1}
      department: {choice: [garden, kitchen, music, sport, toys]}
  s3://web/clicks/:
    rows: 1.5e9
    columns:
      product_id: {references: {data: s3://catalog/products/, column: product_id}}
      session: {length: 24}
      dwell_ms: {type: int, between: [50, 60_000]}

events:
  - hot_key: {data: s3://web/clicks/, column: product_id, value: -1, rows: 500e6}

program: |
  clicks = spark.read.parquet("s3://web/clicks/")
  products = spark.read.parquet("s3://catalog/products/")
  clicks.join(products, "product_id").write.parquet("s3://web/clicks_by_department/")

expect:
  - run.result = 'SUCCESS' and size(slowest_stage.tasks) = 200
  - slowest_stage.duration.median between interval 6 seconds and interval 10 seconds
  - slowest_stage.duration.max between interval 630 seconds and interval 1050 seconds
  - slowest_stage.shuffle_read_bytes.max > 50 * slowest_stage.shuffle_read_bytes.median
  # Over the stage, fewer than 4 of the 64 cores are busy on average.
  - slowest_stage.duration_ms.total < 4 * slowest_stage.elapsed_ms

variants:
  filter:
    about: The hot value is a placeholder that should never have been joined.
    program: |
      clicks = spark.read.parquet("s3://web/clicks/").filter(F.col("product_id") != -1)
      products = spark.read.parquet("s3://catalog/products/")
      clicks.join(products, "product_id").write.parquet("s3://web/clicks_by_department/")
    expect: &no-straggler
      - run.result = 'SUCCESS'
      - array_max(stages.duration.max) < interval 1 minute
  adaptive:
    about: Adaptive execution sees the large partition once the shuffle is written, and splits it.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: null}}
    expect:
      - queries[0].plan like '%skew=true%'
      - array_max(stages.duration.max) < interval 1 minute
  broadcast:
    about: Each executor gets all the products, so the clicks are never shuffled.
    program: |
      clicks = spark.read.parquet("s3://web/clicks/")
      products = spark.read.parquet("s3://catalog/products/")
      clicks.join(F.broadcast(products), "product_id").write.parquet("s3://web/clicks_by_department/")
    expect:
      - run.result = 'SUCCESS' and array_max(stages.shuffle_write_bytes.total) = 0
      - array_max(stages.duration.max) < interval 1 minute
  salt:
    about: The hot key becomes 100 keys, and its product row is copied for each. It works, at the price of clarity.
    program: |
      is_hot = F.col("product_id") == -1
      clicks = spark.read.parquet("s3://web/clicks/")
      clicks = clicks.withColumn("salt", F.when(is_hot, F.col("dwell_ms") % 100).otherwise(0))
      products = spark.read.parquet("s3://catalog/products/")
      products = products.withColumn("salt", F.explode(F.sequence(F.lit(0), F.when(is_hot, 99).otherwise(0))))
      clicks.join(products, ["product_id", "salt"]).drop("salt").write.parquet("s3://web/clicks_by_department/")
    expect: *no-straggler
