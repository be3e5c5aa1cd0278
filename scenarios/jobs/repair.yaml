title: Repair the run, do not start it again
about: >
  A permission on the gold schema is revoked by mistake, and build_gold fails 2 hours 40 minutes into a 3-hour job.
  Once it is granted again, a repair runs only the failed task and the one after it. Try it with
  --then 'grant: {object: main.gold, to: etl}' --then 'repair: daily_sales'.
start: 2024-03-10 23:30:00

data:
  main.silver.orders:
    per_day: {rows: 20_000, days_before: 2}
    columns:
      country: {choice: {US: 6, DE: 2, JP: 2}}
      cents: {type: int, between: [100, 20000]}

jobs:
  daily_sales:
    run_as: {service_principal_name: etl}
    parameters: [{name: day, default: "{{job.start_time.iso_date}}"}]
    tasks:
      - {task_key: ingest_orders, takes: 1h40m, existing_cluster_id: default}
      - {task_key: clean_orders, depends_on: [{task_key: ingest_orders}], takes: 57m}
      - task_key: build_gold
        depends_on: [{task_key: clean_orders}]
        takes: 15m
        program: |
          day = dbutils.widgets.get("day")
          orders = spark.table("main.silver.orders").filter(F.col("date") == day)
          sales = orders.groupBy("date", "country").agg(F.sum("cents").alias("cents"))
          sales.write.mode("overwrite").saveAsTable("main.gold.daily_sales")
          print("built", day)
      - {task_key: refresh_dashboard, depends_on: [{task_key: build_gold}], takes: 5m}

events:
  - {at: 1h, revoke: {object: main.gold, from: etl}}

expect:
  - runs[0].tasks[2].attempts[0].result = 'FAILED'
  - runs[0].tasks[2].attempts[0].start between interval 155 minutes and interval 165 minutes
  - runs[0].tasks[2].attempts[0].error.message like '%main.gold%'

variants:
  grant-and-repair:
    about: The repair takes 20 minutes, in the same run.
    events:
      - &grant {at: 3h, grant: {object: main.gold, to: etl}}
      - {at: 3h, repair: daily_sales}
    expect:
      - size(runs) = 1 and run.result = 'SUCCESS'
      - run.repairs[0].duration between interval 18 minutes and interval 22 minutes
      - transform(run.tasks, t -> size(t.attempts)) = array(1, 1, 2, 1)
      - tasks.build_gold.stdout = 'built 2024-03-10\n'
  new-run:
    about: A new run takes 3 hours. It also starts after midnight, so it builds the wrong day.
    events:
      - *grant
      - run: daily_sales
      - {at: 3h, run: daily_sales}
    expect:
      - runs.result = array('FAILED', 'SUCCESS')
      - run.duration between interval 170 minutes and interval 190 minutes
      - tasks.build_gold.stdout = 'built 2024-03-11\n'
  other-parameters:
    about: A repair may override the run's parameters.
    events:
      - *grant
      - {at: 3h, repair: {parameters: {day: 2024-03-09}}}
    expect:
      - size(runs) = 1 and run.result = 'SUCCESS'
      - tasks.build_gold.stdout = 'built 2024-03-09\n'
  repair-too-soon:
    about: A false fix. A repair mends nothing by itself, so without the grant it fails in the same way.
    events:
      - {at: 3h, repair: daily_sales}
    expect:
      - run.result = 'FAILED' and run.blockers = array('build_gold')
      - tasks.build_gold.attempts.result = array('FAILED', 'FAILED')
