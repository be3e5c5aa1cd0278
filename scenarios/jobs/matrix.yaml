title: A red row and a red column
about: >
  In the matrix each column is a run and each row a task. From the fourth night on, load_returns fails every time:
  a red row points at that task's code or data. On the second night all three tasks failed at once: a red column
  points at what they share, here the credentials of the job's principal.
start: 2024-03-04 00:00:00
until: 7d

data:
  s3://shop/orders/: &feed
    per_day: {rows: 5000, jitter: 0.2}
    columns:
      id: {sequence: 1}
      qty: {type: string, choice: ["1", "2", "3"]}
  s3://shop/returns/: *feed
  s3://shop/stock/: *feed

jobs:
  nightly_loads:
    run_as: {service_principal_name: etl}
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
    tasks:
      - task_key: load_orders
        notebook_task: {base_parameters: {feed: orders}}
        program: &load |
          feed = dbutils.widgets.get("feed")
          rows = spark.read.parquet(f"s3://shop/{feed}/").withColumn("qty", F.col("qty").cast("int"))
          rows.write.mode("overwrite").parquet(f"s3://lake/{feed}/")
      - task_key: load_returns
        notebook_task: {base_parameters: {feed: returns}}
        program: *load
      - task_key: load_stock
        notebook_task: {base_parameters: {feed: stock}}
        program: *load

events:
  - {at: 1d, revoke: {object: "s3://shop/", from: etl}}
  - {at: 1d9h, grant: {object: "s3://shop/", to: etl}}
  - {at: 3d1h, bad_value: {data: s3://shop/returns/, column: qty, value: two}}

expect:
  - transform(runs, r -> size(r.blockers)) = array(0, 3, 0, 1, 1, 1, 1)
  - forall(slice(runs, 4, 4), r -> r.blockers = array('load_returns'))
  - error.condition = 'CAST_INVALID_INPUT'

variants:
  fix-the-task:
    about: The red row ends once that one task tolerates the bad value.
    events:
      - at: 4d9h
        edit_job:
          tasks:
            - task_key: load_returns
              program: |
                rows = spark.read.parquet("s3://shop/returns/").withColumn("qty", F.col("qty").try_cast("int"))
                rows.write.mode("overwrite").parquet("s3://lake/returns/")
    expect:
      - transform(runs, r -> size(r.blockers)) = array(0, 3, 0, 1, 1, 0, 0)
  grant-again:
    about: A false fix. What cured the red column does nothing for the red row.
    events:
      - {at: 4d9h, grant: {object: "s3://shop/returns/", to: etl}}
