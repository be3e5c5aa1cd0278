title: One join is fine and the next step is not
about: Adaptive execution splits the hot key's partition for the join. A window needs all rows of a key in one task.
scale: 50_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4
  spark_conf: {spark.sql.shuffle.partitions: 64}

data:
  s3://game/arenas/:
    rows: 40e6
    files: 4
    columns:
      arena: {sequence: 0}
      mode: {choice: [duel, race, siege]}
  s3://game/scores/:
    rows: 500e6
    files: 48
    columns:
      arena: {references: {data: s3://game/arenas/, column: arena}}
      points: {type: int, between: [0, 1_000_000]}
      player: {length: 16}

events:
  - hot_key: {data: s3://game/scores/, column: arena, value: 0, rows: "${vary.rows}"}

program: |
  from pyspark.sql import Window
  scores = spark.read.parquet("s3://game/scores/")
  scores.join(spark.read.parquet("s3://game/arenas/"), "arena").write.parquet("s3://game/by_mode/")
  place = F.rank().over(Window.partitionBy("arena").orderBy(F.desc("points")))
  scores.withColumn("place", place).write.parquet("s3://game/places/")

expect:
  - queries[0].plan like '%skew=true%' and queries[1].plan not like '%skew%' and findings[0].cause = 'data_skew'

exercise:
  ticket: Both outputs of this job shuffle the same table by the same column. One is ready quickly and the other is not.
  hints:
    - Count the tasks of the stage that joins. There were 64 partitions.
    - Could two tasks each rank half of an arena?
  vary: {rows: {between: [150e6, 250e6]}}
  questions:
    - {id: line, ask: "Which line started the slowest stage?", answer: "int(regexp_extract(slowest_stage.name, ':([0-9]+)'))"}
    - id: ratio
      ask: In that stage, how many times the median's shuffle read does the largest task have?
      answer: slowest_stage.shuffle_read_bytes.max / slowest_stage.shuffle_read_bytes.median
      tolerance: 15%
    - id: adaptive
      points: 2
      ask: Which statements are true of this run?
      multiple: true
      choices:
        a: {text: Adaptive execution split a partition of the join, when: "queries[0].plan like '%skew=true%'", why: Each piece meets a copy of the other side's rows.}
        b: {text: Adaptive execution is switched off, when: "queries[0].plan not like '%AdaptiveSparkPlan%'", why: It is on by default.}
        c: {text: The join was broadcast, when: "queries[0].plan like '%BroadcastHashJoin%'", why: The arenas are too large for that.}
        d: {text: The window's large partition stayed whole, when: "queries[1].plan not like '%skew%'", why: A rank needs its whole group.}
