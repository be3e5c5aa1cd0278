title: A job that still succeeds takes several times as long
about: >
  Many readings have no patient. The left join sends every NULL to one task, and adaptive execution leaves that
  partition whole because the group-by needs it so.
scale: 50_000

cluster:
  node_type_id: m5d.xlarge
  num_workers: 8
  spark_conf: {spark.sql.shuffle.partitions: 64}

data:
  s3://clinic/patients/:
    rows: 50e6
    files: 4
    columns:
      patient_id: {sequence: 1}
      ward: {choice: [east, north, west]}
  s3://clinic/readings/:
    rows: 600e6
    files: 64
    columns:
      patient_id: {references: {data: s3://clinic/patients/, column: patient_id}}
      trace: {length: 32}

events:
  - hot_key: {data: s3://clinic/readings/, column: patient_id, value: null, rows: "${vary.rows}"}

program: |
  readings = spark.read.parquet("s3://clinic/readings/")
  patients = spark.read.parquet("s3://clinic/patients/")
  joined = readings.join(patients, "patient_id", "left")
  timeline = joined.groupBy("patient_id").agg(F.max("ward").alias("ward"), F.max("trace").alias("peak"))
  timeline.filter("ward is not null").write.parquet("s3://clinic/timeline/")

expect:
  - findings[0].cause = 'data_skew'

exercise:
  ticket: The timeline job has been slow since a new kind of bedside monitor was connected. Its output is the same as ever.
  hints:
    - How many tasks of the slowest stage spill?
    - Count the readings by patient_id, and look at the top of the list.
    - Can those rows ever match a patient?
  vary: {rows: {between: [250e6, 330e6]}}
  questions:
    - {id: longest, ask: "How long did the longest task take?", answer: slowest_stage.duration.max, tolerance: 5%}
    - id: spill
      ask: What does the spill in the slowest stage tell you?
      choices:
        a: {text: The whole cluster is short of memory, when: "slowest_stage.spill_disk_bytes.median > 0", why: The median task spills nothing.}
        b: {text: There is none, when: "slowest_stage.spill_disk_bytes.max = 0", why: Look at the maximum.}
        c:
          text: One partition is far larger than the rest
          when: slowest_stage.spill_disk_bytes.max > 0 and slowest_stage.spill_disk_bytes.p75 = 0
          why: Spill in a few tasks follows from skew. Treat the skew.
    - id: fix
      points: 4
      ask: Write the same rows with no spill and no task longer than two minutes.
      may_change: [program, cluster.spark_conf, cluster.num_workers]
      same_output: true
      require:
        - array_max(stages.duration.max) < interval 2 minutes
        - array_max(stages.spill_disk_bytes.total) = 0
      solution: without-nulls
      false_fixes: {twice-the-workers: Not met, more-partitions: Not met, retries: Not met, a-sample: output is not the same}

variants:
  without-nulls:
    about: A reading with no patient can match nothing, so it need not be shuffled.
    program: |
      readings = spark.read.parquet("s3://clinic/readings/").filter("patient_id is not null")
      joined = readings.join(spark.read.parquet("s3://clinic/patients/"), "patient_id", "left")
      timeline = joined.groupBy("patient_id").agg(F.max("ward").alias("ward"), F.max("trace").alias("peak"))
      timeline.filter("ward is not null").write.parquet("s3://clinic/timeline/")
  twice-the-workers:
    about: The NULLs still meet in one task.
    cluster: {num_workers: 16}
  more-partitions:
    about: NULL is one key, and goes to one partition.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 256}}
  retries:
    about: Nothing fails, and a second copy of the slow task has the same rows to read.
    cluster: {spark_conf: {spark.task.maxFailures: 10, spark.speculation: true}}
  a-sample:
    about: Fast, and wrong.
    program: |
      readings = spark.read.parquet("s3://clinic/readings/").filter("patient_id is not null").sample(0.5, seed=1)
      joined = readings.join(spark.read.parquet("s3://clinic/patients/"), "patient_id", "left")
      timeline = joined.groupBy("patient_id").agg(F.max("ward").alias("ward"), F.max("trace").alias("peak"))
      timeline.filter("ward is not null").write.parquet("s3://clinic/timeline/")
