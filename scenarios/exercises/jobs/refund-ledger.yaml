title: After a repair, the totals are too high
about: The task appended its rows and then failed. The repair appended them again.

data:
  s3://pay/refunds/:
    rows: "${vary.rows}"
    files: 2
    columns:
      refund_id: {sequence: 1}
      cents: {type: int, between: [100, 9000]}

jobs:
  refunds:
    parameters: [{name: mail_host, default: old-relay}]
    tasks:
      - task_key: book
        program: |
          refunds = spark.read.parquet("s3://pay/refunds/")
          refunds.write.mode("append").parquet("s3://pay/ledger/")
          if dbutils.widgets.get("mail_host") != "relay":
              raise ConnectionError("the receipt could not be sent")
      - task_key: check
        depends_on: [{task_key: book}]
        program: |
          print(spark.read.parquet("s3://pay/refunds/").count(), "refunds")
          print(spark.read.parquet("s3://pay/ledger/").count(), "booked")

events:
  - {at: 1h, repair: {job: refunds, parameters: {mail_host: relay}}}

expect:
  - run.result = 'SUCCESS' and size(run.repairs) = 1

exercise:
  ticket: The refund job failed, was repaired with a corrected parameter, and is green. Finance says that the ledger is wrong.
  hints:
    - How far had the first attempt come when it failed?
    - What does running line 2 twice do?
  vary: {rows: {between: [1000, 3000]}}
  questions:
    - {id: booked, ask: "How many rows does the ledger have?", answer: "int(regexp_extract(tasks.check.stdout, '([0-9]+) booked'))"}
    - id: cause
      ask: Why?
      choices:
        a: {text: The repair started a second run, when: "size(runs) > 1", why: A repair belongs to the run that it repairs.}
        b: {text: The task is not idempotent, when: "size(tasks.book.attempts) = 2", why: A failed task's finished writes stay.}
        c: {text: The repair reran a task that had succeeded, when: "tasks.book.attempts[0].result = 'SUCCESS'", why: That task had failed.}
    - id: fix
      points: 3
      ask: Rewrite the task `book` so that the same failure and repair book each refund once. Keep its last two lines.
      may_change: [jobs.refunds.tasks.book.program]
      same_output: overwrite
      require:
        - size(run.repairs) = 1 and regexp_extract(tasks.check.stdout, '([0-9]+) booked') = regexp_extract(tasks.check.stdout, '([0-9]+) refunds')
      solution: overwrite
      false_fixes: {distinct-input: output is not the same}

variants:
  overwrite:
    about: Replacing the batch gives the same ledger however often it runs. So would a MERGE on refund_id.
    jobs:
      refunds:
        tasks:
          - task_key: book
            program: |
              spark.read.parquet("s3://pay/refunds/").write.mode("overwrite").parquet("s3://pay/ledger/")
              if dbutils.widgets.get("mail_host") != "relay":
                  raise ConnectionError("the receipt could not be sent")
  distinct-input:
    about: The input never had duplicates. They come from writing it twice.
    jobs:
      refunds:
        tasks:
          - task_key: book
            program: |
              spark.read.parquet("s3://pay/refunds/").distinct().write.mode("append").parquet("s3://pay/ledger/")
              if dbutils.widgets.get("mail_host") != "relay":
                  raise ConnectionError("the receipt could not be sent")
