title: A count of warm freezers never arrives
about: A filter on a cast column computes the cast for every row, so it cannot shield the job from a bad one.

data:
  s3://plant/freezers/:
    rows: 8000
    files: 8
    columns:
      freezer: {type: int, between: [1, 60]}
      degrees_text: {type: string, between: [-30, -10]}

events:
  - bad_value: {data: s3://plant/freezers/, column: degrees_text, value: offline, file: 5}

program: |
  readings = spark.read.parquet("s3://plant/freezers/")
  typed = readings.withColumn("degrees", F.col("degrees_text").cast("int"))
  known = typed.filter(F.col("degrees").isNotNull())
  warm = known.filter(F.col("degrees") > -15)
  total = warm.count()
  print(total, "readings were too warm")

expect:
  - error.condition = 'CAST_INVALID_INPUT' and error.line = 5

exercise:
  ticket: The freezer check fails. Its author says that this is impossible, because line 3 throws out whatever is not a number.
  hints:
    - What must Spark compute before it can tell whether a row passes line 3?
    - Since Spark 4.0, ANSI mode is on unless someone turns it off.
  questions:
    - id: line
      ask: At which line does the traceback end?
      answer: error.line
      why: count() is the first action, and the only line whose tasks read rows.
    - id: bug
      ask: Which line would you change?
      answer: int(regexp_extract(error.message, 'called from\\s+\\S*:([0-9]+)'))
      why: The message names the line on which the cast was written.
    - id: filter
      ask: Why does line 3 not protect the job?
      choices:
        a:
          text: The filter has to run the cast to decide, and the cast raises
          when: error.condition = 'CAST_INVALID_INPUT'
          why: In ANSI mode there is no NULL for the filter to drop.
        b: {text: It does protect it, when: "run.result = 'SUCCESS'", why: That would be so with ANSI mode off.}
        c: {text: The files are unreadable, when: "error.condition like 'FAILED_READ_FILE%'", why: Every file was read. One value was not a number.}
