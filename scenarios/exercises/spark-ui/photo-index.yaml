title: Some tasks take many times as long as others
about: The slow tasks have ordinary input, and all ran on one executor.
scale: 100_000

cluster: {node_type_id: m5d.xlarge, num_workers: 4}

data:
  s3://photos/tags/:
    rows: 1e9
    files: 96
    columns:
      caption: {length: 12}

events:
  - slow_node: {executor: "${vary.executor}", factor: 10}

program: |
  tags = spark.read.parquet("s3://photos/tags/")
  tags.select(F.sha2("caption", 256).alias("digest")).write.parquet("s3://photos/index/")

expect:
  - findings[0].cause = 'slow_node'

exercise:
  ticket: The longest task of the index job is far above the median. A colleague has started to salt the keys.
  hints:
    - Do the slow tasks read more than the others?
    - Where did they run?
  vary: {executor: {between: [0, 3]}}
  questions:
    - id: cause
      ask: What is the cause?
      choices:
        a: {text: Skew, when: "array_contains(findings.cause, 'data_skew')", why: Nothing is shuffled and the inputs are even.}
        b: {text: One machine is slow, when: "array_contains(findings.cause, 'slow_node')", why: A long task with ordinary input points away from the data.}
        c: {text: Spill, when: "slowest_stage.spill_disk_bytes.max > 0", why: Nothing spills.}
    - id: executor
      ask: On which executor did the longest task run?
      answer: array_max(transform(slowest_stage.tasks, t -> struct(t.duration_ms, t.executor))).executor
