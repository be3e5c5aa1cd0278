title: Which job fails most, and which costs most?
about: >
  Two jobs run every night for a week, and then a third asks the system tables about them. A run has a row
  for each clock hour that it touches, and only the last has its result, so the query first folds the rows
  into runs. See its table with --run 15, or try your own with: firedrill sql system-tables "SELECT * FROM system.billing.usage"
start: 2024-03-11 00:00:00
until: 7d

jobs:
  ingest:
    schedule: {quartz_cron_expression: "0 40 1 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: pull, takes: 30m, new_cluster: {node_type_id: m5d.xlarge, num_workers: 2}}
  train:
    schedule: {quartz_cron_expression: "0 0 3 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: fit, takes: 2h, new_cluster: {node_type_id: r5d.2xlarge, num_workers: 8}}
  report:
    run_as: {user_name: analyst}
    tasks:
      - task_key: query
        program: |
          health = spark.sql("""
            WITH runs AS (
              SELECT job_id, run_id, max_by(result_state, period_end_time) AS result,
                     sum(unix_timestamp(period_end_time) - unix_timestamp(period_start_time)) AS seconds
              FROM system.lakeflow.job_run_timeline GROUP BY ALL),
            costs AS (
              SELECT usage_metadata.job_id, sum(usage_quantity * pricing.default) AS dollars
              FROM system.billing.usage JOIN system.billing.list_prices USING (sku_name) GROUP BY ALL),
            names AS (SELECT job_id, max_by(name, change_time) AS name FROM system.lakeflow.jobs GROUP BY ALL)
            SELECT name, count(*) AS runs, round(avg(int(result != 'SUCCEEDED')), 2) AS failure_rate,
                   round(avg(seconds) / 60) AS mean_minutes, round(dollars, 2) AS dbu_dollars
            FROM runs JOIN names USING (job_id) JOIN costs USING (job_id)
            GROUP BY name, dollars""")
          health.write.saveAsTable("main.ops.job_health")
          spark.table("main.ops.job_health").orderBy("name").show()

events:
  - grant: {object: system.lakeflow, to: analyst}
  - grant: {object: system.billing, to: analyst}
  - {at: 3d, flaky: {task: pull, probability: 1, error: connection reset}}
  - {at: 5d, flaky: {task: pull, probability: 0, error: connection reset}}
  - {at: 7d, run: report}

expect:
  - run.job = 'report' and run.result = 'SUCCESS'
  - (SELECT runs = 7 AND failure_rate = 0.29 FROM main.ops.job_health WHERE name = 'ingest')
  - (SELECT failure_rate = 0 AND mean_minutes BETWEEN 120 AND 130 FROM main.ops.job_health WHERE name = 'train')
  - (SELECT max_by(name, dbu_dollars) FROM main.ops.job_health) = 'train'
  - (SELECT count(*) FROM system.lakeflow.job_run_timeline WHERE run_name = 'train') = 3 * 7

variants:
  denied:
    about: Without a grant on the billing schema the same query fails before it reads a row.
    events:
      - revoke: {object: system.billing, from: analyst}
    expect:
      - run.result = 'FAILED' and error.condition = 'INSUFFICIENT_PERMISSIONS'
      - error.message like '%USE SCHEMA%system.billing%'
