title: One red task, two grey ones
about: >
  Three tasks of daily_sales did not succeed, but only one of them failed. The two after it never started, so they
  have no error to read. Open the blocker: the failed task with no failed task above it.

data:
  s3://shop/orders/:
    rows: 200e6
    files: 40
    columns:
      order_id: {sequence: 1}
      country: {choice: {US: 6, DE: 2, JP: 2}}
      cents: {type: int, between: [100, 20000]}
      amount: {type: string, sql: "cast(cents / 100 as string)"}

events:
  - bad_value: {data: s3://shop/orders/, column: amount, value: "12,50", file: 31}

jobs:
  daily_sales:
    tasks:
      - task_key: ingest_orders
        program: |
          orders = spark.read.parquet("s3://shop/orders/").drop("cents")
          orders.write.mode("overwrite").parquet("s3://lake/bronze/orders/")
      - task_key: clean_orders
        depends_on: [{task_key: ingest_orders}]
        program: |
          orders = spark.read.parquet("s3://lake/bronze/orders/")
          typed = orders.withColumn("amount", F.col("amount").cast("decimal(10,2)"))
          typed.write.mode("overwrite").parquet("s3://lake/silver/orders/")
      - task_key: build_gold
        depends_on: [{task_key: clean_orders}]
        program: |
          sales = spark.read.parquet("s3://lake/silver/orders/").groupBy("country").agg(F.sum("amount").alias("sales"))
          sales.write.mode("overwrite").parquet("s3://lake/gold/sales/")
      - task_key: refresh_dashboard
        depends_on: [{task_key: build_gold}]
        takes: 2m

expect:
  - run.result = 'FAILED' and run.blockers = array('clean_orders')
  - run.tasks.result = array('SUCCESS', 'FAILED', 'UPSTREAM_FAILED', 'UPSTREAM_FAILED')
  - size(tasks.build_gold.attempts) = 0 and size(tasks.refresh_dashboard.attempts) = 0
  - error.condition = 'CAST_INVALID_INPUT' and error.file = 'clean_orders.py' and error.line = 3

variants:
  fix-the-blocker:
    about: The blocker's cast is mended and the run repaired. The grey tasks needed no change.
    events:
      - after_run: daily_sales
        edit_job:
          tasks:
            - task_key: clean_orders
              program: |
                orders = spark.read.parquet("s3://lake/bronze/orders/")
                typed = orders.withColumn("amount", F.translate("amount", ",", ".").cast("decimal(10,2)"))
                typed.write.mode("overwrite").parquet("s3://lake/silver/orders/")
      - {after_run: daily_sales, repair: daily_sales}
    expect:
      - run.result = 'SUCCESS' and size(run.blockers) = 0
      - transform(run.tasks, t -> size(t.attempts)) = array(1, 2, 1, 1)
  retry-the-grey-task:
    about: A false fix. Retries on build_gold change nothing, because it never starts.
    jobs: {daily_sales: {tasks: [{task_key: build_gold, max_retries: 3}]}}
  run-anyway:
    about: A false fix. With ALL_DONE on the last task the run turns green, and the dashboard shows stale data.
    jobs: {daily_sales: {tasks: [{task_key: refresh_dashboard, run_if: ALL_DONE}]}}
    expect:
      - run.result = 'SUCCESS_WITH_FAILURES' and run.blockers = array('clean_orders')
      - tasks.build_gold.result = 'UPSTREAM_FAILED' and tasks.refresh_dashboard.result = 'SUCCESS'
