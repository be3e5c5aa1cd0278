title: The price import fails on one morning only
about: The schema comes from one footer. Another file is not Parquet at all, which only its task finds out.

data:
  s3://inbox/prices/:
    rows: 6000
    files: 12
    columns:
      article: {sequence: 1}
      cents: {type: int, between: [50, 9000]}

events:
  - malformed_file: {data: s3://inbox/prices/, file: "${vary.file}"}

program: |
  prices = spark.read.parquet("s3://inbox/prices/")
  gross = prices.withColumn("gross", F.col("cents") * 119 / 100)
  gross.write.parquet("s3://shop/prices/")

expect:
  - error.message like '%FAILED_READ_FILE%' and error.line = 3

exercise:
  ticket: Twelve suppliers each upload a price list overnight. Today's import failed, and a second try did too.
  hints:
    - Does the message blame a value or a file?
  vary: {file: {between: [1, 11]}}
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: file
      ask: What is the number of the part file at fault?
      answer: int(regexp_extract(error.message, 'part-([0-9]+)'))
    - id: next
      ask: What should happen next?
      choices:
        a: {text: Add retries to the task, when: "array_contains(findings.cause, 'network')", why: The file's bytes are the same on each try.}
        b: {text: Use try_cast on line 2, when: "error.message like '%CAST_INVALID_INPUT%'", why: No row of that file was ever read.}
        c: {text: Set the file aside and have it sent again, when: "error.message like '%FAILED_READ_FILE%'", why: Skipping it silently would lose a supplier's prices.}
