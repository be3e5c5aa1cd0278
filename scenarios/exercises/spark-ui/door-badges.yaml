title: A few kilobytes keep a cluster busy
about: Settings copied from a large job cut a tiny shuffle into thousands of partitions, and nothing merges them.

cluster:
  num_workers: 1
  spark_conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 2000}

data:
  s3://office/badges/:
    rows: 4000
    files: 2
    columns:
      badge: {type: int, between: [1, 500]}

program: |
  swipes = spark.read.parquet("s3://office/badges/")
  print(sorted(swipes.groupBy("badge").count().collect())[:3])

expect:
  - array_contains(findings.cause, 'tiny_tasks')

exercise:
  ticket: Counting four thousand door swipes takes longer on the cluster than in a spreadsheet.
  hints:
    - How many tasks are there for how many rows?
  questions:
    - {id: tasks, ask: "How many tasks does the largest stage have?", answer: "array_max(transform(stages, s -> size(s.tasks)))"}
    - id: cause
      ask: Where does the time go?
      choices:
        a: {text: Into starting tasks that have almost nothing to do, when: "array_contains(findings.cause, 'tiny_tasks')", why: Most partitions are empty.}
        b: {text: Into spilling, when: "array_max(stages.spill_disk_bytes.total) > 0", why: Nothing spills.}
        c: {text: Into one large task, when: "array_contains(findings.cause, 'data_skew')", why: No task is large.}
    - id: fix
      points: 2
      ask: Print the same with fewer than 50 tasks in all.
      may_change: [cluster.spark_conf, cluster.num_workers]
      same_output: true
      require: [size(flatten(stages.tasks)) < 50]
      solution: adaptive
      false_fixes: {more-workers: Not met}

variants:
  adaptive:
    about: Adaptive execution merges the partitions once it has seen their sizes.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: null}}
  more-workers:
    cluster: {num_workers: 4}
