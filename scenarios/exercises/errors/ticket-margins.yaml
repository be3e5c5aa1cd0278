title: The check passes, and the next line fails
about: count() needs no computed column, so Spark drops the cast from that query. The write needs it.

data:
  s3://venue/tickets/:
    rows: 9000
    files: 6
    columns:
      price: {type: int, between: [2000, 9000]}
      fee_text: {type: string, between: [100, 900]}

events:
  - bad_value: {data: s3://venue/tickets/, column: fee_text, value: tbd, file: 4}

program: |
  tickets = spark.read.parquet("s3://venue/tickets/")
  dear = tickets.filter(F.col("price") >= 2000)
  margins = dear.withColumn("margin", F.col("price") - F.col("fee_text").cast("int"))
  print("checked", margins.count())
  margins.write.parquet("s3://venue/margins/")

expect:
  - stdout like 'checked 9000%' and error.line = 5

exercise:
  ticket: The job counts its result as a safety check before it writes. The check passed, and the job failed all the same.
  hints:
    - Which columns does a count need?
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: lazy
      ask: Which of these lines started no Spark job?
      multiple: true
      choices:
        a: {text: Line 2, when: "not exists(calls, c -> c.line = 2 and size(c.jobs) > 0)", why: A filter is only recorded.}
        b: {text: Line 3, when: "not exists(calls, c -> c.line = 3 and size(c.jobs) > 0)", why: So is a new column.}
        c: {text: Line 4, when: "not exists(calls, c -> c.line = 4 and size(c.jobs) > 0)", why: count() is an action.}
        d: {text: Line 5, when: "not exists(calls, c -> c.line = 5 and size(c.jobs) > 0)", why: A write is an action.}
    - id: check
      ask: Why did the check pass?
      choices:
        a: {text: The filter had removed the bad row, when: "stdout not like 'checked 9000%'", why: "All 9,000 rows were counted."}
        b: {text: count() looks only at the first file, when: "stdout like 'checked 1500%'", why: It covers every partition.}
        c: {text: The count never computed the margin, when: "queries[0].plan not like '%cast(%'", why: Spark leaves out what a result does not need.}
