title: Every task spills
about: >
  The data is spread evenly, but each of the 200 partitions is larger than the memory that one task may use,
  so every sort writes part of its rows to disk and reads them back. Spill in all tasks points at partition
  size or node memory; spill in a few points at skew.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 8

data:
  s3://plant/sensors/:
    rows: 200e6
    columns:
      sensor_id: {sequence: 0}
  s3://plant/readings/:
    rows: 2e9
    columns:
      sensor_id: {references: {data: s3://plant/sensors/, column: sensor_id}}
      taken: {type: timestamp, between: [2024-03-01, 2024-03-11]}
      level: {type: int, normal: {mean: 500, stddev: 80}}
      raw: {length: 200}

program: |
  from pyspark.sql import Window
  readings = spark.read.parquet("s3://plant/readings/")
  previous = F.lag("level").over(Window.partitionBy("sensor_id").orderBy("taken"))
  readings.withColumn("change", F.col("level") - previous).write.parquet("s3://plant/changes/")

expect:
  - run.result = 'SUCCESS' and slowest_stage.spill_disk_bytes.min > 0
  - slowest_stage.shuffle_read_bytes.max < 1.5 * slowest_stage.shuffle_read_bytes.median

variants:
  more-partitions:
    about: Smaller partitions fit.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 800}}
    expect: &no-spill
      - run.result = 'SUCCESS' and array_max(stages.spill_disk_bytes.total) = 0
  memory-optimised:
    about: The same cores with twice the memory.
    cluster: {node_type_id: r5d.2xlarge}
    expect: *no-spill
  read-less:
    about: Nobody reads the raw message in the result, and it is nine tenths of each row.
    program: |
      from pyspark.sql import Window
      readings = spark.read.parquet("s3://plant/readings/").drop("raw")
      previous = F.lag("level").over(Window.partitionBy("sensor_id").orderBy("taken"))
      readings.withColumn("change", F.col("level") - previous).write.parquet("s3://plant/changes/")
    expect: *no-spill
  more-nodes:
    about: A false fix. More tasks run at once, but each has the same rows and the same memory.
    cluster: {num_workers: 16}
    expect:
      - slowest_stage.spill_disk_bytes.min > 0
