title: The visitor summary stops before doing any work
about: Reading lists the files, so a wrong path fails on the line that reads it.

data:
  s3://museum/rooms/:
    rows: 30
    columns:
      room: {type: int, sequence: 1}
      wing: {choice: [old, new]}
  s3://museum/visits/2024-05/:
    rows: 3000
    columns:
      room: {references: {data: s3://museum/rooms/, column: room}}

program: |
  rooms = spark.read.parquet("s3://museum/rooms/")
  month = "2024-5"
  visits = spark.read.parquet(f"s3://museum/visits/{month}/")
  per_wing = visits.join(rooms, "room").groupBy("wing").count()
  per_wing.show()

expect:
  - error.condition = 'PATH_NOT_FOUND' and error.line = 3

exercise:
  ticket: The summary for May does not appear. The people who upload the visits say that May is there.
  hints:
    - What does read() do before it returns?
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: cause
      ask: What went wrong?
      choices:
        a: {text: A file vanished while tasks were reading, when: "error.message like '%FILE_NOT_EXIST%'", why: That would surface at the action.}
        b: {text: The job may not read the folder, when: "array_contains(findings.cause, 'permission')", why: Nothing was denied.}
        c: {text: The join column is missing, when: "error.condition like 'UNRESOLVED%'", why: The program never reached the join.}
        d: {text: The listing found nothing at that path, when: "error.condition = 'PATH_NOT_FOUND'", why: A listing needs no task.}
    - id: ran
      ask: How many Spark jobs did line 5 start?
      answer: size(flatten(filter(calls, c -> c.line = 5).jobs))
      why: The program ended before it.
