title: A 35-minute job takes over two hours, and still succeeds
about: >
  The job runs each night, and has been slow since Tuesday. On Monday a new marketing source added 380 million events
  with no customer id and a long, repetitive detail. They can match no customer, but a left join keeps them, and the
  shuffle sends every NULL to one task. Adaptive execution is on and does not help: the group-by after the join needs
  each key whole, so splitting the partition would cost another shuffle.
start: 2024-03-08 00:00:00  # A Friday.
until: 7d
scale: 40_000

cluster:
  node_type_id: standard
  num_workers: 2
  spark_conf: {spark.sql.files.maxPartitionBytes: 1g}
node_types:
  standard: {cores: 4, memory: 32GiB, disk: 360MB/s}

data:
  s3://crm/customers/:
    rows: 120e6
    files: 8
    columns:
      customer_id: {sequence: 1}
      segment: {choice: [new, regular, lapsed]}
  s3://crm/events/:
    rows: 7.2e9
    files: 400
    columns:
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      kind: {choice: {view: 10, contact: 1}}
      happened: {type: timestamp, between: [2024-01-01, 2024-03-11]}
      token: {length: 109}
      detail: {value: ""}

events:
  - at: 2024-03-11 15:00:00
    add_files:
      data: s3://crm/events/
      rows: 380e6
      files: 80
      columns:
        customer_id: {value: null}
        kind: {value: contact}
        detail: {sql: "repeat('utm_source=spring&', 106)"}

program: |
  contacts = spark.read.parquet("s3://crm/events/").filter("kind = 'contact'")
  customers = spark.read.parquet("s3://crm/customers/")
  history = contacts.join(customers, "customer_id", "left")
  facts = F.count("*"), F.max("segment"), F.max_by(F.struct("token", "detail"), "happened").alias("latest")
  history.groupBy("customer_id").agg(*facts).write.mode("overwrite").parquet("s3://crm/customer_360/")
jobs:
  main:
    name: daily_customer_360
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}

expect:
  - forall(slice(runs, 1, 4), r -> r.duration between interval 27 minutes and interval 43 minutes)
  - size(runs) = 7 and forall(slice(runs, 5, 3), r -> r.result = 'SUCCESS' and r.duration > interval 2 hours)
  - run.result = 'SUCCESS' and run.duration > interval 2 hours
  - slowest_stage.duration.median between interval 4.5 seconds and interval 7.5 seconds
  - slowest_stage.duration.p75 between interval 6.75 seconds and interval 11.25 seconds
  - slowest_stage.duration.max between interval 75 minutes and interval 125 minutes
  - slowest_stage.shuffle_read_bytes.max / pow(1024, 3) between 46.8 and 57.2
  - slowest_stage.shuffle_read_bytes.median / pow(1024, 2) between 360 and 440
  - size(filter(slowest_stage.tasks, t -> t.spill_disk_bytes > 0)) = 1
  - queries[0].plan like '%AdaptiveSparkPlan%' and queries[0].plan not like '%skew=true%'

variants:
  before:
    about: The job as it ran before the new source.
    until: 1d
    events: null
    expect: &baseline
      - run.result = 'SUCCESS' and run.duration between interval 27 minutes and interval 43 minutes
      - array_max(stages.spill_disk_bytes.total) = 0
  filter-nulls:
    about: Events without a customer are left out before the join. Like those below, it runs only Thursday.
    jobs: &thursday {main: {schedule: {quartz_cron_expression: "0 0 2 ? * THU"}}}
    program: |
      contacts = spark.read.parquet("s3://crm/events/").filter("kind = 'contact' and customer_id is not null")
      customers = spark.read.parquet("s3://crm/customers/")
      history = contacts.join(customers, "customer_id", "left")
      facts = F.count("*"), F.max("segment"), F.max_by(F.struct("token", "detail"), "happened").alias("latest")
      history.groupBy("customer_id").agg(*facts).write.mode("overwrite").parquet("s3://crm/customer_360/")
    expect: *baseline
  inner-join:
    about: An inner join never had the problem, since Spark drops NULL keys before its shuffle.
    jobs: *thursday
    program: |
      contacts = spark.read.parquet("s3://crm/events/").filter("kind = 'contact'")
      customers = spark.read.parquet("s3://crm/customers/")
      history = contacts.join(customers, "customer_id")
      facts = F.count("*"), F.max("segment"), F.max_by(F.struct("token", "detail"), "happened").alias("latest")
      history.groupBy("customer_id").agg(*facts).write.mode("overwrite").parquet("s3://crm/customer_360/")
    expect: *baseline
  twice-the-nodes:
    about: A false fix. The scan is faster, but one core still works through all the NULLs.
    jobs: *thursday
    cluster: {num_workers: 4}
    expect: &still-skewed
      - slowest_stage.duration.max > interval 75 minutes
      - slowest_stage.shuffle_read_bytes.max / pow(1024, 3) > 46.8
  more-partitions:
    about: A false fix. One key goes to one partition, however many there are.
    jobs: *thursday
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 800}}
    expect: *still-skewed
  retries:
    about: A false fix. Nothing fails, and a speculative second try of the slow task has the same rows to read.
    jobs: *thursday
    cluster: {spark_conf: {spark.task.maxFailures: 10, spark.speculation: true}}
    expect: *still-skewed
