title: Three totals cost as much as a full copy of the table
about: A needless repartition moves every row, although the sums could be formed before any shuffle.
scale: 100_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4

data:
  s3://site/views/:
    rows: 1e9
    files: 32
    columns:
      view_id: {sequence: 1}
      device: {choice: [desktop, phone, tablet]}
      seconds: {type: int, between: [1, 600]}

program: |
  views = spark.read.parquet("s3://site/views/").repartition(64, "view_id")
  totals = views.groupBy("device").agg(F.sum("seconds").alias("seconds"))
  totals.write.parquet("s3://site/time_by_device/")

expect:
  - array_max(stages.shuffle_write_bytes.total) > 4 * pow(1024, 3)

exercise:
  ticket: The result has three rows, but the job moves gigabytes between the workers.
  hints:
    - A stage ends where rows are shuffled. Which line causes each boundary?
  questions:
    - id: shuffles
      ask: How many stages write shuffle data?
      answer: size(filter(stages, s -> s.shuffle_write_bytes.total > 0))
      why: An action starts a job, shuffles cut it into stages, and each stage has one task for each partition.
    - {id: tasks, ask: "How many tasks read the large shuffle?", answer: "size(filter(stages, s -> s.shuffle_read_bytes.total > 1e9)[0].tasks)"}
    - id: fix
      points: 3
      ask: Write the same totals, and shuffle less than 1 MiB in all.
      may_change: [program]
      same_output: true
      require: ["aggregate(stages.shuffle_write_bytes.total, 0L, (a, b) -> a + b) < pow(1024, 2)"]
      solution: one-wide-step
      false_fixes: {fewer-partitions: Not met}

variants:
  one-wide-step:
    about: Each task sums its own rows first, and ships three numbers.
    program: |
      views = spark.read.parquet("s3://site/views/")
      views.groupBy("device").agg(F.sum("seconds").alias("seconds")).write.parquet("s3://site/time_by_device/")
  fewer-partitions:
    about: Every row still moves.
    program: |
      views = spark.read.parquet("s3://site/views/").repartition(16, "view_id")
      views.groupBy("device").agg(F.sum("seconds").alias("seconds")).write.parquet("s3://site/time_by_device/")
