title: The setting says 200, and the stage has far fewer tasks
about: Adaptive execution merges small shuffle partitions.
scale: 10_000

data:
  s3://city/rides/:
    rows: 100e6
    files: 8
    columns:
      dock: {type: int, between: [1, 900]}
      minutes: {type: int, between: [2, 90]}

program: |
  print("shuffle partitions:", spark.conf.get("spark.sql.shuffle.partitions"))
  rides = spark.read.parquet("s3://city/rides/")
  rides.groupBy("dock").agg(F.avg("minutes")).write.parquet("s3://city/dock_stats/")

expect:
  - size(element_at(stages, -1).tasks) < 10

exercise:
  ticket: A colleague expected 200 output files from this job and fears that data has been lost.
  hints:
    - How large is the shuffle that the last stage reads?
  questions:
    - {id: tasks, ask: "How many tasks did the last stage have?", answer: "size(element_at(stages, -1).tasks)"}
    - id: reason
      ask: Why not 200?
      choices:
        a: {text: The other tasks failed, when: "exists(flatten(stages.tasks), t -> t.result != 'SUCCESS')", why: Every task succeeded.}
        b: {text: A stage cannot have more tasks than the cluster has cores, when: "false", why: Further tasks wait for a free core.}
        c: {text: Small partitions were merged at run time, when: "queries[0].plan like '%AQEShuffleRead coalesced%'", why: The setting is where adaptive execution starts from.}
