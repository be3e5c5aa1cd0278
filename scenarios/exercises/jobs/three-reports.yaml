title: Everything failed on one night
about: One column of the matrix is red. The job's identity lost its access for a day.
start: 2024-04-01 00:00:00
until: 3d

data:
  main.sales.receipts:
    rows: 300
    columns:
      store: {type: int, between: [1, 5]}
      cents: {type: int, between: [100, 9000]}

jobs:
  reports:
    run_as: {service_principal_name: reporter}
    schedule: {quartz_cron_expression: "0 0 5 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: receipts, program: 'print(spark.table("main.sales.receipts").count())'}
      - {task_key: stores, program: 'print(spark.table("main.sales.receipts").select("store").distinct().count())'}
      - {task_key: revenue, program: 'print(spark.table("main.sales.receipts").agg(F.sum("cents")).first()[0])'}

events:
  - {at: 2d, revoke: {object: main.sales, from: reporter}}

expect:
  - runs.result = array('SUCCESS', 'SUCCESS', 'FAILED') and size(run.blockers) = 3

exercise:
  ticket: Three reports with three owners all failed this morning. Each owner is now searching their own code.
  hints:
    - What do the three tasks share?
  questions:
    - {id: failed, ask: "How many tasks failed in the last run?", answer: size(run.blockers)}
    - id: where
      ask: What explains the pattern?
      choices:
        a: {text: Three separate bugs, when: "array_contains(findings.cause, 'code_error')", why: Unrelated code rarely breaks on the same night.}
        b: {text: A bad value in the table, when: "array_contains(findings.cause, 'bad_data')", why: No task got as far as a row.}
        c: {text: The job's identity lost a permission, when: "array_contains(findings.cause, 'permission')", why: When all tasks of one run fail look at what they share.}
