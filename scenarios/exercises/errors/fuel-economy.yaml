title: The fleet's fuel figures are missing
about: A zero divisor is a value, so only a task can find it, and only during the action.

data:
  s3://fleet/trips/:
    rows: 10_000
    files: 10
    columns:
      trip: {sequence: 1}
      km: {type: int, between: [5, 900]}
      litres: {type: int, between: [1, 80]}

events:
  - bad_value: {data: s3://fleet/trips/, column: litres, value: 0, file: "${vary.file}"}

program: |
  trips = spark.read.parquet("s3://fleet/trips/")
  rated = trips.withColumn("km_per_litre", F.col("km") / F.col("litres"))
  result = rated.select("trip", "km_per_litre")
  result.write.parquet("s3://fleet/economy/")

expect:
  - error.message like '%DIVIDE_BY_ZERO%' and error.line = 4

exercise:
  ticket: No fuel figures were written last night. The depot took delivery of its first electric van this week.
  hints:
    - Could Spark have known this from the schema?
    - Look for a function whose name starts with try_.
  vary: {file: {between: [0, 9]}}
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line, why: A write is an action too.}
    - id: cause
      ask: What kind of fault is it?
      choices:
        a: {text: One row has a value that the arithmetic cannot take, when: "error.message like '%DIVIDE_BY_ZERO%'", why: Each retry of the task met the same row.}
        b: {text: The output folder cannot be written, when: "array_contains(findings.cause, 'permission')", why: The traceback ends at the write only because the write ran the tasks.}
        c: {text: A passing network fault, when: "array_contains(findings.cause, 'network')", why: It fails the same way every time.}
    - id: fix
      points: 3
      ask: Write one row for every trip, with NULL where there is no figure.
      may_change: [program, cluster.spark_conf.spark.task.maxFailures]
      same_output: try-divide
      require: [run.result = 'SUCCESS']
      solution: try-divide
      false_fixes: {more-attempts: the run ends FAILED, drop-the-trip: "has 9,999 rows"}

variants:
  try-divide:
    program: |
      trips = spark.read.parquet("s3://fleet/trips/")
      trips.select("trip", F.try_divide("km", "litres").alias("km_per_litre")).write.parquet("s3://fleet/economy/")
  more-attempts:
    about: The row is the same on every attempt.
    cluster: {spark_conf: {spark.task.maxFailures: 10}}
  drop-the-trip:
    about: The van's trip is lost.
    program: |
      trips = spark.read.parquet("s3://fleet/trips/").filter("litres > 0")
      trips.select("trip", (F.col("km") / F.col("litres")).alias("km_per_litre")).write.parquet("s3://fleet/economy/")
