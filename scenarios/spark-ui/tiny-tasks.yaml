title: Thousands of tasks that each take milliseconds
about: >
  A setting made for a far larger job cuts a few megabytes into 4,000 shuffle partitions, and adaptive
  execution, which would merge them, is off. Launching a task costs more than its work.

cluster:
  spark_conf:
    spark.sql.adaptive.enabled: false
    spark.sql.shuffle.partitions: 4000

data:
  s3://app/logins/:
    rows: 60_000
    files: 2
    columns:
      user_id: {between: [1, 20_000]}
      seconds: {type: int, between: [1, 900]}

program: |
  logins = spark.read.parquet("s3://app/logins/")
  per_user = logins.groupBy("user_id").agg(F.sum("seconds").alias("seconds"))
  print(per_user.agg(F.max("seconds")).first())

expect:
  - run.result = 'SUCCESS' and size(slowest_stage.tasks) = 4000
  - slowest_stage.duration_ms.median < 50

variants:
  adaptive:
    about: Adaptive execution merges the partitions by their real size.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: null}}
    expect: &few-tasks
      - run.result = 'SUCCESS' and not exists(stages, s -> size(s.tasks) > 8)
  fewer-partitions:
    about: As many partitions as there are cores.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 8}}
    expect: *few-tasks
  small-files:
    about: >
      The same rows in 20,000 files. Spark packs about 32 small files into a task, so there is no task for each
      file: the time goes into listing and opening them.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 8}}
    data: {s3://app/logins/: {files: 20_000}}
    expect:
      - size(slowest_stage.tasks) between 600 and 650
      - slowest_stage.input_records.median < 100
