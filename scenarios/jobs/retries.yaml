title: Retries cure what is transient, and nothing else
about: >
  The source resets three connections in ten, and without retries each reset fails that night's run. Retries hide
  such a fault at little cost. They cannot help a syntax error, which fails the same way each time.
start: 2024-03-04 00:00:00
until: 10d
seed: 2

jobs:
  import_rates:
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: download, takes: 10m}
      - task_key: convert
        depends_on: [{task_key: download}]
        program: |
          rates = spark.createDataFrame([("EUR", 1.09), ("JPY", 0.0067)], "currency string, dollars double")
          rates.write.mode("overwrite").parquet("s3://lake/rates/")

events:
  - flaky: {task: download, probability: 0.3, error: connection reset by peer}

expect:
  - size(runs) = 10 and size(filter(runs, r -> r.result = 'FAILED')) = 3
  - forall(runs, r -> r.result = 'SUCCESS' or r.blockers = array('download'))

variants:
  with-retries:
    about: The same resets happen, and every run succeeds.
    jobs: {import_rates: {tasks: [{task_key: download, max_retries: 3, min_retry_interval_millis: 600000}]}}
    expect:
      - forall(runs, r -> r.result = 'SUCCESS')
      - size(filter(runs, r -> size(r.tasks[0].attempts) > 1)) = 3
  syntax-error:
    about: A false fix. Three attempts end on the same line, and the alert comes 20 minutes later for them.
    until: 1d
    events: null
    jobs:
      import_rates:
        email_notifications: {on_failure: [on-call@example.com]}
        tasks:
          - task_key: convert
            max_retries: 2
            min_retry_interval_millis: 600000
            program: |
              rates = spark.createDataFrame([("EUR", 1.09), ("JPY", 0.0067)], "currency string, dollars double")
              rates.write.mode("overwrite".parquet("s3://lake/rates/")
    expect:
      - run.result = 'FAILED' and size(tasks.convert.attempts) = 3
      - forall(tasks.convert.attempts, a -> a.error.type = 'SyntaxError' and a.error.line = 2)
      - size(notifications) = 1 and notifications[0].at - tasks.convert.attempts[0].start >= interval 20 minutes
