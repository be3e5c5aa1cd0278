title: Every task spills
about: >
  The data is spread evenly, but each of the 200 partitions is larger than the memory that one task may use,
  so every sort writes part of its rows to disk and reads them back. Spill in all tasks points at partition
  size or node memory; spill in a few points at skew.
scale: 20_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 5

data:
  s3://post/parcels/:
    rows: 500e6
    columns:
      parcel_id: {sequence: 0}
  s3://post/scans/:
    rows: 1e9
    columns:
      parcel_id: {references: {data: s3://post/parcels/, column: parcel_id}}
      depot: {type: int, between: [1, 30]}
      scanned: {type: timestamp, between: [2024-03-01, 2024-03-11]}
      raw: {sql: "rpad(concat_ws('|', parcel_id, depot, scanned), 400, '.')"}

program: |
  from pyspark.sql import Window
  scans = spark.read.parquet("s3://post/scans/")
  previous = F.lag("depot").over(Window.partitionBy("parcel_id").orderBy("scanned"))
  scans.withColumn("came_from", previous).write.parquet("s3://post/legs/")

expect:
  # A task that starts as the others end has the executor's memory to itself, so a few may escape.
  - run.result = 'SUCCESS' and size(filter(slowest_stage.tasks, t -> t.spill_disk_bytes > 0)) > 180
  - slowest_stage.shuffle_read_bytes.max < 1.5 * slowest_stage.shuffle_read_bytes.median

variants:
  more-partitions:
    about: Smaller partitions fit.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 600}}
    expect: &no-spill
      - run.result = 'SUCCESS' and array_max(stages.spill_disk_bytes.total) = 0
  memory-optimised:
    about: The same cores with twice the memory.
    cluster: {node_type_id: r5d.2xlarge}
    expect: *no-spill
  read-less:
    about: Nobody reads the scanner's raw message in the result, and it is nine tenths of each row.
    program: |
      from pyspark.sql import Window
      scans = spark.read.parquet("s3://post/scans/").drop("raw")
      previous = F.lag("depot").over(Window.partitionBy("parcel_id").orderBy("scanned"))
      scans.withColumn("came_from", previous).write.parquet("s3://post/legs/")
    expect: *no-spill
  more-nodes:
    about: A false fix for the spill. More tasks run at once, but each has the same rows and the same memory.
    cluster: {num_workers: 10}
    expect:
      - slowest_stage.spill_disk_bytes.p25 > 0
