title: Green every night, and no longer healthy
about: >
  The job takes 40 minutes for a week. Then a new region's clicks arrive, and it takes 95. No run fails, so only
  the comparison with earlier runs shows that anything has changed. The variants show the two other patterns that
  a history reveals.
start: 2024-03-04 00:00:00
until: 10d
seed: 3
scale: 1_000_000

cluster: {node_type_id: small, num_workers: 1}
node_types:
  small: {cores: 2, memory: 16GiB}

data:
  s3://web/clicks/:
    per_day: {rows: 3.3e9, jitter: 0.03, files: 16}
    columns:
      page: {type: int, between: [1, 50]}
      visitor: {type: bigint, between: [1, 900e6]}

jobs:
  click_stats:
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
    parameters: [{name: day, default: "{{job.start_time.iso_date}}"}]
    tasks:
      - task_key: summarize
        program: |
          day = dbutils.widgets.get("day")
          clicks = spark.read.parquet(f"s3://web/clicks/date={day}")
          masked = clicks.withColumn("visitor", F.sha2(F.col("visitor").cast("string"), 256))
          masked.write.mode("overwrite").parquet(f"s3://web/masked/date={day}")

events:
  - {at: 7d1h, add_files: &region {data: s3://web/clicks/, rows: 4.5e9, files: 22}}
  - {at: 8d1h, add_files: *region}
  - {at: 9d1h, add_files: *region}

expect:
  - size(runs) = 10 and forall(runs, r -> r.result = 'SUCCESS')
  - forall(slice(runs, 1, 7), r -> r.duration between interval 35 minutes and interval 45 minutes)
  - forall(slice(runs, 8, 3), r -> r.duration between interval 85 minutes and interval 105 minutes)

variants:
  more-workers:
    about: The data really has grown, and evenly. This is the case that more workers do cure.
    events:
      - {at: 8d12h, edit_cluster: {num_workers: 3}}
    expect:
      - runs[8].duration > interval 85 minutes and run.duration < interval 45 minutes
  small-files:
    about: Slow growth. A feed adds 400 tiny files a night, and each run lists and opens all of them.
    data:
      s3://web/clicks/: null
      s3://web/pings/:
        per_day: {rows: 4000, files: 400}
        columns: {page: {type: int, between: [1, 50]}}
    events: null
    jobs:
      click_stats:
        tasks:
          - task_key: summarize
            program: |
              pings = spark.read.parquet("s3://web/pings/")
              pings.groupBy("page").count().write.mode("overwrite").parquet("s3://web/stats/")
    expect:
      - size(runs) = 10 and forall(runs, r -> r.result = 'SUCCESS')
      - forall(sequence(2, 9), n -> runs[n].duration > runs[n - 1].duration)
      - run.duration > 2 * runs[1].duration
  unstable:
    about: A rising failure rate. The source now resets some connections, and three of the ten runs fail.
    jobs: {click_stats: {tasks: [{task_key: summarize, program: null, takes: 40m}]}}
    events:
      - flaky: {probability: 0.3, error: connection reset by peer}
    expect:
      - size(runs) = 10 and size(filter(runs, r -> r.result = 'FAILED')) = 3
