title: A long job fails near its end
about: The job's identity may no longer write to a schema. After a grant, a repair keeps the hours that succeeded.

data:
  main.staging.claims:
    rows: 500
    columns:
      region: {choice: [coast, hills, plain]}
      cents: {type: int, between: [1000, 90_000]}

jobs:
  claims:
    run_as: {service_principal_name: claims_etl}
    tasks:
      - {task_key: scan_forms, takes: "${vary.minutes}m"}
      - {task_key: validate, depends_on: [{task_key: scan_forms}], takes: 45m}
      - task_key: build_mart
        depends_on: [{task_key: validate}]
        takes: 10m
        program: |
          totals = spark.table("main.staging.claims").groupBy("region").agg(F.sum("cents").alias("cents"))
          totals.write.mode("overwrite").saveAsTable("main.mart.claims")
      - {task_key: notify, depends_on: [{task_key: build_mart}], takes: 2m}

events:
  - revoke: {object: main.mart, from: claims_etl}

expect:
  - run.blockers = array('build_mart') and array_contains(findings.cause, 'permission')

exercise:
  ticket: The claims job failed after hours of work. The actuaries need its table within half an hour.
  hints:
    - Who does the job run as, and what was refused?
    - One way to run it again keeps the tasks that succeeded.
  vary: {minutes: {between: [90, 150]}}
  questions:
    - {id: blocker, ask: "Which task is the blocker?", answer: "run.blockers[0]"}
    - id: kept
      ask: How much finished work would a new run repeat?
      answer: tasks.scan_forms.duration + tasks.validate.duration
      tolerance: 10%
    - id: fix
      points: 3
      ask: Get the table built without repeating a task that succeeded.
      may_do: [grant, repair, run]
      require: ["size(runs) = 1 and size(tasks.scan_forms.attempts) = 1"]
      solution: grant-and-repair
      false_fixes: {repair-alone: the run ends FAILED, grant-and-run-again: Not met}

variants:
  grant-and-repair:
    events:
      - {at: 5h, grant: {object: main.mart, to: claims_etl}}
      - {at: 6h, repair: claims}
  repair-alone:
    about: The cause is still there.
    events: [{at: 6h, repair: claims}]
  grant-and-run-again:
    about: It works, hours later.
    events:
      - {at: 5h, grant: {object: main.mart, to: claims_etl}}
      - {at: 6h, run: claims}
