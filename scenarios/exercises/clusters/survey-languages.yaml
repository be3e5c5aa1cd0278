title: The program dies while the workers are idle
about: collect() brings the whole table into the driver to compute what the executors could have.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  driver_node_type_id: small
  num_workers: 2
  spark_conf: {spark.driver.maxResultSize: 0}
node_types:
  small: {cores: 2, memory: 4GiB}

data:
  s3://survey/answers/:
    rows: "${vary.rows}"
    files: 16
    columns:
      language: {choice: [de, en, es, fr, ja, pt, sw]}
      comment: {length: 80}

program: |
  import collections
  answers = spark.read.parquet("s3://survey/answers/")
  rows = answers.collect()
  print(sorted(collections.Counter(row.language for row in rows).items()))

expect:
  - array_contains(findings.cause, 'driver_oom')

exercise:
  ticket: The survey script worked on the pilot's data. On the full survey it stops responding and then fails. More workers have been requested.
  hints:
    - Was any executor lost?
    - How much of what line 2 fetches does line 3 need?
  vary: {rows: {between: [40e6, 60e6]}}
  questions:
    - {id: line, ask: "At which line does it fail?", answer: error.line}
    - id: where
      ask: What ran out of memory?
      choices:
        a: {text: An executor, when: "array_contains(findings.cause, 'executor_oom')", why: That shows as ExecutorLostFailure.}
        b: {text: The driver, when: "array_contains(findings.cause, 'driver_oom')", why: collect() and toPandas() put every row into one process.}
    - id: fix
      points: 3
      ask: Print the same count for each language with the driver that you have.
      may_change: [program, cluster.num_workers]
      same_output: count-first
      require: ["not array_contains(clusters[0].events.type, 'DRIVER_NOT_RESPONDING')"]
      solution: count-first
      false_fixes:
        more-workers: the run ends FAILED
        larger-driver: may not change cluster.driver_node_type_id
        print-only: reads none of the data

variants:
  count-first:
    about: The executors reduce the rows, and the driver gets seven.
    program: |
      languages = spark.read.parquet("s3://survey/answers/").groupBy("language").count()
      print(sorted(tuple(row) for row in languages.collect()))
  more-workers:
    about: The rows end up in the same heap.
    cluster: {num_workers: 8}
  larger-driver:
    about: It would work until the next survey.
    cluster: {driver_node_type_id: m5d.4xlarge}
  print-only:
    program: print(["de", "en", "es", "fr", "ja", "pt", "sw"])
