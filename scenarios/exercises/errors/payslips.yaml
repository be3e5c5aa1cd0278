title: The payslip export fails within seconds
about: A misspelled column is caught from the schema, on its own line, before any row is read.

data:
  s3://hr/shifts/:
    rows: 5000
    files: 4
    columns:
      worker: {type: int, between: [1, 200]}
      hours: {type: int, between: [4, 10]}
      hourly_cents: {type: int, between: [1500, 4000]}

program: |
  shifts = spark.read.parquet("s3://hr/shifts/")
  worked = shifts.filter(F.col("hours") > 0)
  paid = worked.withColumn("cents", F.col("hours") * F.col("hourly_cent"))
  slips = paid.groupBy("worker").agg(F.sum("cents").alias("cents"))
  slips.write.parquet("s3://hr/payslips/")

expect:
  - error.type = 'AnalysisException' and error.line = 3

exercise:
  ticket: The payslip export was edited yesterday and has failed since, almost as soon as the cluster is up.
  hints:
    - Did the write on line 5 ever start?
    - Read the suggestions at the end of the message.
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: early
      ask: Transformations are lazy. How can one of them fail?
      choices:
        a: {text: withColumn runs a job over the rows, when: "exists(calls, c -> c.line = 3 and size(c.jobs) > 0)", why: It started no job.}
        b:
          text: Names are checked against the schema at once
          when: error.condition like 'UNRESOLVED_COLUMN%'
          why: The schema came from a footer on line 1, so this check needs no row.
        c: {text: A row holds a bad value, when: "array_contains(findings.cause, 'bad_data')", why: No row was read.}
    - id: fix
      points: 2
      ask: Make the export write each worker's pay.
      may_change: [program, jobs.main.tasks.main.max_retries]
      same_output: spelled-right
      require: [run.result = 'SUCCESS']
      solution: spelled-right
      false_fixes: {without-the-rate: output is not the same}

variants:
  spelled-right:
    program: |
      shifts = spark.read.parquet("s3://hr/shifts/")
      paid = shifts.filter(F.col("hours") > 0).withColumn("cents", F.col("hours") * F.col("hourly_cents"))
      paid.groupBy("worker").agg(F.sum("cents").alias("cents")).write.parquet("s3://hr/payslips/")
  without-the-rate:
    about: The error goes, and so does the pay.
    program: |
      shifts = spark.read.parquet("s3://hr/shifts/")
      shifts.groupBy("worker").agg(F.sum("hours").alias("cents")).write.parquet("s3://hr/payslips/")
