title: The workers disappear one after another
about: One room's messages are gathered into a single list, which no executor can hold and which cannot spill.
scale: 100_000

cluster:
  node_type_id: m5d.xlarge
  num_workers: 4
  spark_conf: {spark.shuffle.service.enabled: true, spark.sql.shuffle.partitions: 32}

data:
  s3://chat/messages/:
    rows: 200e6
    files: 32
    columns:
      room: {type: int, between: [1, 40]}
      body: {length: 100}

events:
  - hot_key: {data: s3://chat/messages/, column: room, value: "${vary.room}", rows: "${vary.rows}"}

program: |
  messages = spark.read.parquet("s3://chat/messages/")
  rooms = messages.groupBy("room").agg(F.collect_list("body").alias("bodies"))
  facts = rooms.select("room", F.size("bodies").cast("long").alias("messages"), F.array_max("bodies").alias("last"))
  facts.write.parquet("s3://chat/rooms/")

expect:
  - array_contains(findings.cause, 'executor_oom')

exercise:
  ticket: The archive job loses a worker, carries on, loses another, and finally gives up. The cloud provider reports no outage.
  hints:
    - Is it the same task each time?
    - What must be in memory at once for line 2, and does line 3 need it?
  vary:
    room: {between: [1, 40]}
    rows: {between: [90e6, 120e6]}
  questions:
    - id: cause
      ask: Why are the executors lost?
      choices:
        a: {text: The driver is out of memory, when: "array_contains(findings.cause, 'driver_oom')", why: The driver lived to report each loss.}
        b: {text: The network drops them, when: "array_contains(findings.cause, 'network')", why: Each exited by itself while running the same task.}
        c: {text: One task needs more memory than an executor has, when: "array_contains(findings.cause, 'executor_oom')", why: Each retry takes the same group to a new victim.}
    - id: fix
      points: 3
      ask: Write the intended rows for all rooms without losing an executor.
      may_change: [program, cluster.spark_conf, cluster.num_workers]
      same_output: no-list
      require: ["not exists(executors, e -> e.removed_ms is not null)"]
      solution: no-list
      false_fixes: {more-partitions: the run ends FAILED, more-workers: the run ends FAILED}

variants:
  no-list:
    about: A count and a maximum need one value for each room.
    program: |
      messages = spark.read.parquet("s3://chat/messages/")
      messages.groupBy("room").agg(F.count("body").alias("messages"), F.max("body").alias("last")).write.parquet("s3://chat/rooms/")
  more-partitions:
    about: A group stays in one partition.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 128}}
  more-workers:
    cluster: {num_workers: 8}
