title: Executors die one after another
about: >
  One device sends two fifths of all messages, and collect_list must hold its whole group on the heap of one
  executor. Rows that are sorted or joined can spill; one group's list cannot. The executor exits, the task is
  retried on the next, and the fourth loss ends the job. The variants kill executors in other ways.
scale: 100_000

cluster:
  node_type_id: m5d.xlarge
  num_workers: 4
  spark_conf: {spark.shuffle.service.enabled: true}
node_types:
  crowded: {cores: 16, memory: 16GiB}

data:
  s3://fleet/messages/:
    rows: 200e6
    columns:
      device: {type: int, between: [1, 20]}
      body: {length: 100}

events:
  - hot_key: {data: s3://fleet/messages/, column: device, value: 0, rows: 80e6}

program: |
  messages = spark.read.parquet("s3://fleet/messages/")
  logs = messages.groupBy("device").agg(F.collect_list("body").alias("log"))
  logs.write.parquet("s3://fleet/logs/")

expect:
  - error.message like '%ExecutorLostFailure%'
  - size(filter(executors, e -> e.removal_reason like '%code 52%')) >= 4

variants:
  more-partitions:
    about: A false fix. One key stays in one partition, however many there are.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 1000}}
  without-the-hot-key:
    about: The flooding device is set aside.
    program: |
      messages = spark.read.parquet("s3://fleet/messages/").filter("device != 0")
      logs = messages.groupBy("device").agg(F.collect_list("body").alias("log"))
      logs.write.parquet("s3://fleet/logs/")
    expect: &healthy
      - run.result = 'SUCCESS' and not exists(executors, e -> e.removed_ms is not null)
  memory-optimised:
    about: A node with four times the memory holds the group, until it grows.
    cluster: {node_type_id: r5d.2xlarge}
    expect: *healthy
  too-many-cores:
    about: >
      No group is hot and each would fit, but sixteen tasks at once share a heap hardly larger than before.
      The job may get through in the end, since each retry has fewer tasks beside it.
    cluster: {node_type_id: crowded, num_workers: 1}
    events: null
    expect:
      - exists(executors, e -> e.removal_reason like '%code 52%')
      - exists(flatten(stages.tasks), t -> t.failure like 'ExecutorLostFailure%')
  fewer-cores:
    about: The same groups and the same memory, four tasks at a time.
    cluster: {num_workers: 1}
    events: null
    expect: *healthy
  pandas-group:
    about: >
      applyInPandas hands a whole group to a Python worker. That memory lies outside the heap, so it is the
      container that gets killed.
    program: |
      import pandas as pd
      def summarise(group):
          return pd.DataFrame({"device": [group.device[0]], "longest": [group.body.str.len().max()]})
      messages = spark.read.parquet("s3://fleet/messages/")
      messages.groupBy("device").applyInPandas(summarise, "device int, longest long").write.parquet("s3://fleet/stats/")
    expect: &container-killed
      - error.message like '%ExecutorLostFailure%'
      - size(filter(executors, e -> e.removal_reason like '%code 137%')) >= 4
  hungry-udf:
    about: The UDF turns each row into 100 kB, and a worker holds a batch of 10,000 rows at once.
    scale: 10e6
    data: &few-rows {s3://fleet/messages/: {rows: 20e6, files: 16}}
    events: null
    program: &render |
      render = F.pandas_udf(lambda bodies: bodies * 1000, "string")
      messages = spark.read.parquet("s3://fleet/messages/")
      print(messages.agg(F.max(F.length(render("body")))).first())
    expect: *container-killed
  smaller-batches:
    about: The hungry UDF again, with 500 rows in a batch.
    cluster: {spark_conf: {spark.sql.execution.arrow.maxRecordsPerBatch: 500}}
    scale: 10e6
    data: *few-rows
    events: null
    program: *render
    expect: *healthy
