title: Adding a shop's name to each receipt takes most of the night's budget
about: Broadcasts are switched off, so a large table is shuffled to meet a tiny one.
scale: 100_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4
  spark_conf: {spark.sql.autoBroadcastJoinThreshold: -1, spark.sql.shuffle.partitions: 64}

data:
  s3://retail/shops/:
    rows: 4000
    columns:
      shop_id: {sequence: 1}
      shop_name: {length: 12}
  s3://retail/receipts/:
    rows: "${vary.rows}"
    files: 64
    columns:
      shop_id: {references: {data: s3://retail/shops/, column: shop_id}}
      basket: {length: 40}

program: |
  receipts = spark.read.parquet("s3://retail/receipts/")
  shops = spark.read.parquet("s3://retail/shops/")
  receipts.join(shops, "shop_id").write.parquet("s3://retail/named/")

expect:
  - array_contains(findings.cause, 'heavy_shuffle')

exercise:
  ticket: The job only adds the shop's name to each receipt, yet the network team has noticed it.
  hints:
    - Compare the shuffle write of the two stages that read.
    - Which side has to move for the rows to meet?
  vary: {rows: {between: [600e6, 900e6]}}
  questions:
    - {id: moved, ask: "What is the largest total shuffle write of a stage?", answer: array_max(stages.shuffle_write_bytes.total), tolerance: 5%}
    - id: cause
      ask: What is wasteful here?
      choices:
        a: {text: One shop has most receipts, when: "array_contains(findings.cause, 'data_skew')", why: The tasks are about even.}
        b: {text: The files are too small, when: "array_contains(findings.cause, 'tiny_tasks')", why: Each task reads plenty.}
        c: {text: The large table is shuffled to meet a small one, when: "queries[0].plan not like '%BroadcastHashJoin%'", why: A copy of the small one on each executor would do.}
    - id: fix
      points: 3
      ask: Write the same rows, and shuffle less than 1 GiB in all.
      may_change: [program, cluster.spark_conf]
      same_output: true
      require: ["aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) < pow(1024, 3)"]
      solution: broadcast
      false_fixes: {more-partitions: Not met, more-workers: may not change cluster.num_workers}

variants:
  broadcast:
    about: Removing the threshold's override works as well as the hint.
    program: |
      receipts = spark.read.parquet("s3://retail/receipts/")
      shops = spark.read.parquet("s3://retail/shops/")
      receipts.join(F.broadcast(shops), "shop_id").write.parquet("s3://retail/named/")
  more-partitions:
    about: The same bytes move, in smaller pieces.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 128}}
  more-workers:
    cluster: {num_workers: 8}
