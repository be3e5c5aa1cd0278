title: A tuning change made a slow job fail
about: A broadcast table is collected and built on the driver, and this one does not fit.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  driver_node_type_id: small
  num_workers: 2
  spark_conf: {spark.driver.maxResultSize: 0}
node_types:
  small: {cores: 2, memory: 4GiB}

data:
  s3://factory/parts/:
    rows: 35e6
    files: 16
    columns:
      part_id: {sequence: 0}
      description: {length: 60}
  s3://factory/picks/:
    rows: 80e6
    files: 8
    columns:
      part_id: {references: {data: s3://factory/parts/, column: part_id}}

program: |
  picks = spark.read.parquet("s3://factory/picks/")
  parts = spark.read.parquet("s3://factory/parts/")
  described = picks.join(F.broadcast(parts), "part_id")
  described.write.parquet("s3://factory/described/")

expect:
  - array_contains(findings.cause, 'driver_oom')

exercise:
  ticket: Someone sped up the picking report after reading about joins. It now fails, although it never collects anything.
  hints:
    - Which way does a table travel when it is broadcast?
  questions:
    - {id: line, ask: "At which line does the traceback end?", answer: error.line}
    - id: cause
      ask: What went wrong?
      choices:
        a: {text: The broadcast table did not fit in the driver, when: "array_contains(findings.cause, 'driver_oom')", why: The hint overrides the size limit. It is for small tables.}
        b: {text: A hot key killed an executor, when: "array_contains(findings.cause, 'executor_oom')", why: No executor was lost.}
        c: {text: The shuffle filled the disks, when: "error.message like '%No space left%'", why: Nothing was shuffled.}
