title: A job fails once, and works when run again
about: A clean-up removes a file between the listing on line 1 and the tasks of line 4.

data:
  s3://rivers/levels/:
    rows: 6000
    files: 12
    columns:
      station: {type: int, between: [1, 25]}
      cm: {type: int, between: [20, 600]}

events:
  - {after_line: 1, delete_file: {data: s3://rivers/levels/, file: "${vary.file}"}}

program: |
  levels = spark.read.parquet("s3://rivers/levels/")
  high = levels.filter(F.col("cm") > 450)
  peaks = high.groupBy("station").agg(F.max("cm"))
  rows = peaks.collect()
  print(len(rows), "stations are on alert")

expect:
  - error.message like '%FILE_NOT_EXIST%' and error.line = 4

exercise:
  ticket: The flood alert failed at night. In the morning someone ran the same code by hand, and it worked.
  hints:
    - When does Spark learn the names of the files, and when does it open them?
  vary: {file: {between: [2, 11]}}
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: file
      ask: What is the number of the part file that the error names?
      answer: int(regexp_extract(error.message, 'part-([0-9]+)'))
    - id: cause
      ask: What happened?
      choices:
        a: {text: The path on line 1 is wrong, when: "error.condition = 'PATH_NOT_FOUND'", why: Then line 1 would have failed.}
        b:
          text: A file was removed after it had been listed
          when: error.message like '%FILE_NOT_EXIST%'
          why: The DataFrame keeps the listing of line 1. The morning's run took a new one.
        c: {text: A file is not valid Parquet, when: "error.message like '%CANNOT_READ_FILE_FOOTER%'", why: That would fail in the morning too.}
