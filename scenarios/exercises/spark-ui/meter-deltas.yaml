title: A stage is slow from its first task to its last
about: The rows are spread evenly, but over so few partitions that none fits in a task's memory.
scale: 50_000

cluster:
  node_type_id: m5d.xlarge
  num_workers: 2
  spark_conf: {spark.sql.shuffle.partitions: 16}

data:
  s3://grid/meters/:
    rows: 200e6
    files: 2
    columns:
      meter_id: {sequence: 0}
  s3://grid/readings/:
    rows: "${vary.rows}"
    files: 32
    columns:
      reading_id: {sequence: 0}
      meter_id: {references: {data: s3://grid/meters/, column: meter_id}}
      watt_hours: {type: int, between: [0, 90_000]}
      frame: {sql: "rpad(string(reading_id), 80, '.')"}

program: |
  from pyspark.sql import Window
  readings = spark.read.parquet("s3://grid/readings/")
  before = F.lag("watt_hours").over(Window.partitionBy("meter_id").orderBy("reading_id"))
  readings.withColumn("used", F.col("watt_hours") - before).write.parquet("s3://grid/usage/")

expect:
  - array_contains(findings.cause, 'spill') and not array_contains(findings.cause, 'data_skew')

exercise:
  ticket: The usage job is slow, and the workers' disks are busy throughout. A colleague is sure that it is skew.
  hints:
    - Compare the smallest, the median and the largest task.
    - What decides how many rows one task of that stage gets?
  vary: {rows: {between: [450e6, 600e6]}}
  questions:
    - {id: spill, ask: "How much does the median task of the slowest stage spill to disk?", answer: slowest_stage.spill_disk_bytes.median, tolerance: 5%}
    - id: cause
      ask: What is the cause?
      choices:
        a: {text: Every partition is too large for a task's memory, when: "slowest_stage.spill_disk_bytes.p25 > 0", why: The tasks are alike and they all spill.}
        b: {text: Skew, when: "array_contains(findings.cause, 'data_skew')", why: The largest task reads about as much as the median.}
        c: {text: Too many small tasks, when: "array_contains(findings.cause, 'tiny_tasks')", why: There are few tasks and they are long.}
    - id: fix
      points: 3
      ask: Write the same rows without any spill. The budget does not allow another node type.
      may_change: [program, cluster.spark_conf, cluster.num_workers]
      same_output: true
      require: [array_max(stages.spill_disk_bytes.total) = 0]
      solution: more-partitions
      false_fixes: {more-workers: Not met, larger-nodes: may not change cluster.node_type_id}

variants:
  more-partitions:
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 128}}
  more-workers:
    about: Each task has the same rows and the same share of memory.
    cluster: {num_workers: 4}
  larger-nodes:
    about: More memory for each core lessens spill, at a price.
    cluster: {node_type_id: r5d.2xlarge}
