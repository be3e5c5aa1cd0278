title: The toll report dies minutes after it starts
about: One amount cannot be cast. The cast is recorded on line 2, and first computed by the action on line 5.
scale: 100_000

data:
  s3://roads/tolls/:
    rows: 1e9
    files: 40
    columns:
      gate: {choice: [east, north, south, west]}
      amount_text: {type: string, between: [150, 2400]}

events:
  - bad_value: {data: s3://roads/tolls/, column: amount_text, value: "${vary.value}", file: "${vary.file}"}

program: |
  tolls = spark.read.parquet("s3://roads/tolls/")
  typed = tolls.withColumn("cents", F.col("amount_text").cast("int"))
  per_gate = typed.groupBy("gate").agg(F.sum("cents").alias("cents"), F.count("*").alias("cars"))
  ordered = per_gate.orderBy("gate")
  print(ordered.collect())

expect:
  - error.condition = 'CAST_INVALID_INPUT' and error.line = 5

exercise:
  ticket: The toll report has run every day for a year. Today it worked for a while and then died. Nobody changed the code.
  hints:
    - Which lines started a Spark job, and which only returned a DataFrame?
    - The error's message quotes a value, and names a second line.
    - There is a cast that gives NULL for what it cannot read.
  vary:
    value: {choice: [waived, exempt, 4.20EUR, unpaid, 3x150]}
    file: {between: [20, 39]}
  questions:
    - id: line
      ask: At which line does the traceback end?
      answer: error.line
      why: Lines 2 to 4 only describe a result. The action starts the tasks, so their failure comes back to it.
    - id: value
      ask: Which value stopped the job?
      answer: regexp_extract(error.message, "value '([^']*)'")
    - id: late
      ask: Why did Spark not complain as soon as it met the faulty step?
      choices:
        a: {text: It was retrying the read, when: "error.line = 1", why: The read succeeded at once.}
        b: {text: The cluster was short of memory, when: "error.message like '%OutOfMemory%'", why: Nothing ran out of memory.}
        c:
          text: Until a task reads the row, Spark knows only the column's type
          when: error.condition = 'CAST_INVALID_INPUT'
          why: A footer says that the column holds text, and not whether each text is a number.
    - id: fix
      points: 3
      ask: Make the report print. An unreadable amount adds nothing to the sum, but its car still counts.
      may_change: [program]
      same_output: try-cast
      require: [run.result = 'SUCCESS']
      solution: try-cast
      false_fixes:
        filter-afterwards: CAST_INVALID_INPUT
        drop-the-row: output is not the same
        ansi-off: may not change cluster
        print-only: reads none of the data

variants:
  try-cast:
    about: Only this cast forgives a bad value, and the code says so.
    program: |
      tolls = spark.read.parquet("s3://roads/tolls/")
      typed = tolls.withColumn("cents", F.col("amount_text").try_cast("int"))
      per_gate = typed.groupBy("gate").agg(F.sum("cents").alias("cents"), F.count("*").alias("cars"))
      print(per_gate.orderBy("gate").collect())
  filter-afterwards:
    about: The filter needs the cast's result, so it runs the cast.
    program: |
      tolls = spark.read.parquet("s3://roads/tolls/")
      typed = tolls.withColumn("cents", F.col("amount_text").cast("int")).filter("cents is not null")
      per_gate = typed.groupBy("gate").agg(F.sum("cents").alias("cents"), F.count("*").alias("cars"))
      print(per_gate.orderBy("gate").collect())
  drop-the-row:
    about: A car goes uncounted.
    program: |
      tolls = spark.read.parquet("s3://roads/tolls/").filter(F.col("amount_text").rlike("^[0-9]+$"))
      typed = tolls.withColumn("cents", F.col("amount_text").cast("int"))
      per_gate = typed.groupBy("gate").agg(F.sum("cents").alias("cents"), F.count("*").alias("cars"))
      print(per_gate.orderBy("gate").collect())
  ansi-off:
    about: This would silence every cast and overflow on the cluster.
    cluster: {spark_conf: {spark.sql.ansi.enabled: false}}
  print-only:
    about: It computes nothing.
    program: print("[Row(gate='east', cents=0, cars=0)]")
