title: Tasks that did not run, in a run that succeeded
about: >
  An if/else task chooses between a full and an incremental load, and one task runs only if something has failed.
  The branch that is not taken and the failure handler are excluded. That is the job working as designed.
start: 2024-03-11 02:00:00

data:
  s3://shop/orders/:
    per_day: {rows: 20_000, jitter: 0.1, days_before: 6}
    columns:
      order_id: {sequence: 1}
      qty: {type: int, between: [1, 9]}

jobs:
  load_orders:
    parameters:
      - {name: day, default: "{{job.start_time.iso_date}}"}
      - {name: full_load_above, default: 100000}
    tasks:
      - task_key: count_new
        program: |
          new = spark.read.parquet("s3://shop/orders/").filter(F.col("date") == dbutils.widgets.get("day"))
          dbutils.jobs.taskValues.set("rows", new.count())
      - task_key: is_large
        depends_on: [{task_key: count_new}]
        condition_task: {left: "{{tasks.count_new.values.rows}}", op: GREATER_THAN, right: "{{job.parameters.full_load_above}}"}
      - task_key: full_load
        depends_on: [{task_key: is_large, outcome: "true"}]
        takes: 50m
      - task_key: rebuild_indexes
        depends_on: [{task_key: full_load}]
        takes: 10m
      - task_key: incremental_load
        depends_on: [{task_key: is_large, outcome: "false"}]
        takes: 5m
      - task_key: publish
        depends_on: [{task_key: rebuild_indexes}, {task_key: incremental_load}]
        run_if: NONE_FAILED
        takes: 1m
      - task_key: page_on_call
        depends_on: [{task_key: publish}]
        run_if: AT_LEAST_ONE_FAILED
        takes: 5s

expect:
  - run.result = 'SUCCESS' and size(run.blockers) = 0
  - filter(run.tasks, t -> t.result = 'EXCLUDED').task_key = array('full_load', 'rebuild_indexes', 'page_on_call')
  - not tasks.is_large.outcome and tasks.publish.result = 'SUCCESS'

variants:
  other-branch:
    about: With a lower threshold the full load runs, and the incremental one is excluded.
    events:
      - run: {parameters: {full_load_above: 1000}}
    expect:
      - run.result = 'SUCCESS'
      - filter(run.tasks, t -> t.result = 'EXCLUDED').task_key = array('incremental_load', 'page_on_call')
  real-failure:
    about: A failure looks different. The handler runs, and since it is the only leaf, the run is not even red.
    events:
      - flaky: {task: incremental_load, probability: 1, error: the warehouse refused the connection}
    expect:
      - tasks.publish.result = 'UPSTREAM_FAILED' and tasks.page_on_call.result = 'SUCCESS'
      - run.result = 'SUCCESS_WITH_FAILURES' and run.blockers = array('incremental_load')
