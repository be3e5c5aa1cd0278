title: Which of three jobs needs attention?
about: Across many jobs, the system tables answer what no single run's page can.
start: 2024-04-01 00:00:00
until: 6d

jobs:
  catalog:
    schedule: {quartz_cron_expression: "0 0 1 * * ?", timezone_id: UTC}
    tasks: [{task_key: sync, takes: 15m}]
  reviews:
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
    tasks: [{task_key: fetch, takes: 10m}]
  search:
    schedule: {quartz_cron_expression: "0 0 3 * * ?", timezone_id: UTC}
    tasks: [{task_key: reindex, takes: 95m}]
  monitor:
    schedule: {quartz_cron_expression: "0 0 23 6 * ?", timezone_id: UTC}
    tasks:
      - task_key: overview
        program: |
          spark.sql("""
              SELECT name, count(DISTINCT run_id) AS runs, count_if(result_state != 'SUCCEEDED') AS failed,
                     int(sum(unix_seconds(period_end_time) - unix_seconds(period_start_time)) / 60) AS minutes
              FROM system.lakeflow.job_run_timeline JOIN system.lakeflow.jobs USING (job_id)
              WHERE name != 'monitor' GROUP BY name ORDER BY name""").show()

events:
  - flaky: {job: reviews, task: fetch, probability: 0.5, error: too many requests}

expect:
  - run.job = 'monitor' and stdout like '%reviews%'

exercise:
  ticket: You have inherited three jobs, and a fourth that queries their history. Your manager asks where to start.
  hints:
    - The last run prints a table. Divide before you compare.
  questions:
    - {id: fragile, ask: "Which job fails most often?", answer: "filter(runs, r -> r.result = 'FAILED')[0].job"}
    - id: rate
      ask: What percentage of its runs failed?
      answer: 100 * size(filter(runs, r -> r.result = 'FAILED')) / size(filter(runs, r -> r.job = 'reviews'))
      tolerance: 2
    - id: busy
      ask: Which job keeps the cluster busy for longest?
      answer: array_max(transform(runs, r -> struct(r.duration_ms, r.job))).job
      why: system.billing.usage puts a price on that time. Like any table, it needs a grant.
