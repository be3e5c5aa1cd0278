title: The royalty join hangs at its last task
about: One song has a large share of all plays, and an old setting keeps adaptive execution from splitting its partition.
scale: 50_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4
  spark_conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 64}

data:
  s3://music/songs/:
    rows: 60e6
    files: 4
    columns:
      song_id: {sequence: 0}
      label: {choice: [amber, birch, cobalt]}
  s3://music/plays/:
    rows: 800e6
    files: 64
    columns:
      song_id: {references: {data: s3://music/songs/, column: song_id}}
      listener: {length: 16}

events:
  - hot_key: {data: s3://music/plays/, column: song_id, value: "${vary.song}", rows: "${vary.plays}"}

program: |
  plays = spark.read.parquet("s3://music/plays/")
  songs = spark.read.parquet("s3://music/songs/")
  plays.join(songs, "song_id").write.parquet("s3://music/royalties/")

expect:
  - findings[0].cause = 'data_skew'

exercise:
  ticket: The royalty job races to its last task and then seems to hang. It does finish. Someone has asked for twice the workers.
  hints:
    - In the slowest stage, compare the largest task with the median.
    - Where does a join send the rows that share a key?
    - Read the cluster's Spark settings. Which of them differ from the defaults?
  vary:
    song: {between: [1000, 50_000_000]}
    plays: {between: [280e6, 400e6]}
  questions:
    - {id: largest, ask: "In the slowest stage, what is the largest shuffle read of a task?", answer: slowest_stage.shuffle_read_bytes.max, tolerance: 5%}
    - {id: median, ask: "And the median?", answer: slowest_stage.shuffle_read_bytes.median, tolerance: 5%}
    - id: cause
      ask: Why is the stage slow?
      choices:
        a: {text: The nodes are too small for the data, when: "slowest_stage.spill_disk_bytes.median > 0", why: Then most tasks would struggle.}
        b: {text: One key has far more rows than the others, when: "array_contains(findings.cause, 'data_skew')", why: The slow task also reads far more than the rest.}
        c: {text: One machine is slow, when: "array_contains(findings.cause, 'slow_node')", why: Its tasks would be slow with ordinary input.}
    - id: fix
      points: 4
      ask: Write the same rows with no task longer than two minutes, and finish within six.
      may_change: [program, cluster.spark_conf, cluster.num_workers]
      same_output: true
      require:
        - array_max(stages.duration.max) < interval 2 minutes
        - run.duration < interval 6 minutes
      solution: adaptive
      false_fixes: {twice-the-workers: Not met, more-partitions: Not met, drop-the-song: output is not the same}

variants:
  adaptive:
    about: Without the override, Spark splits the large partition by itself.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: null}}
  twice-the-workers:
    about: One core still does the large task.
    cluster: {num_workers: 8}
  more-partitions:
    about: A key goes to one partition, however many there are.
    cluster: {spark_conf: {spark.sql.shuffle.partitions: 256}}
  drop-the-song:
    about: These plays are real, and their royalties are owed.
    program: |
      plays = spark.read.parquet("s3://music/plays/").filter("song_id != ${vary.song}")
      plays.join(spark.read.parquet("s3://music/songs/"), "song_id").write.parquet("s3://music/royalties/")
