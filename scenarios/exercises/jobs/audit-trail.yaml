title: Nobody can say when the audit job became slow
about: The job reads the whole trail, which gains a day of files every day.
start: 2024-04-01 00:00:00
until: 10d
scale: 2_000_000

cluster: {num_workers: 1}

data:
  s3://audit/trail/:
    per_day: {rows: 1e9}
    files: 4
    columns:
      actor: {type: int, between: [1, 20]}
      action: {choice: [read, write, delete]}

jobs:
  audit:
    schedule: {quartz_cron_expression: "0 0 4 * * ?", timezone_id: UTC}
    tasks:
      - task_key: summarise
        program: |
          trail = spark.read.parquet("s3://audit/trail/")
          trail.groupBy("actor", "action").count().write.mode("overwrite").parquet("s3://audit/summary/")

expect:
  - array_contains(findings.cause, 'gradual_slowdown')

exercise:
  ticket: The audit summary used to be quick. Nobody remembers a change, or a day on which it got worse.
  hints:
    - Is it a slope or a step?
    - How much of the trail does each run read?
  questions:
    - {id: now, ask: "How long did the last run take?", answer: run.duration, tolerance: 10%}
    - id: shape
      ask: What does the history suggest?
      choices:
        a: {text: A release on one day made it slow, when: "array_contains(findings.cause, 'sudden_slowdown')", why: No day stands out from the one before.}
        b: {text: It is unstable, when: "array_contains(findings.cause, 'unstable')", why: No run failed.}
        c:
          text: Its input grows or is not maintained
          when: array_contains(findings.cause, 'gradual_slowdown')
          why: Each run reads all earlier days again. Summarise the new day alone.
