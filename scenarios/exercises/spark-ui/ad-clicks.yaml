title: An outer join has a straggler that no setting removes
about: Adaptive execution never splits a full outer join. Salting the hot key does.
scale: 50_000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4
  spark_conf: {spark.sql.shuffle.partitions: 64}

data:
  s3://ads/campaigns/:
    rows: 60e6
    files: 4
    columns:
      campaign: {sequence: 0}
      budget: {type: int, between: [100, 9000]}
  s3://ads/clicks/:
    rows: 700e6
    files: 64
    columns:
      click_id: {sequence: 0}
      campaign: {references: {data: s3://ads/campaigns/, column: campaign}}
      page: {length: 16}

events:
  - hot_key: {data: s3://ads/clicks/, column: campaign, value: 0, rows: 300e6}

program: |
  clicks = spark.read.parquet("s3://ads/clicks/")
  campaigns = spark.read.parquet("s3://ads/campaigns/")
  clicks.join(campaigns, "campaign", "full").write.parquet("s3://ads/reconciled/")

expect:
  - findings[0].cause = 'data_skew' and queries[0].plan not like '%skew=true%'

exercise:
  ticket: The reconciliation ends with one long task. Adaptive execution is on, and the auditors need every row, matched or not.
  hints:
    - Find the key first. Count the clicks of each campaign.
    - Give that key's clicks a second join column with many values, and repeat its campaign once for each.
  questions:
    - id: adaptive
      ask: What did adaptive execution do about the large partition?
      choices:
        a: {text: Nothing, when: "queries[0].plan not like '%skew=true%'", why: In a full outer join no piece could tell which rows are unmatched.}
        b: {text: It split it but not finely enough, when: "queries[0].plan like '%skew=true%'", why: The join is not marked as skewed.}
    - id: fix
      points: 4
      ask: Write the same rows with no task longer than two minutes.
      may_change: [program, cluster.spark_conf, cluster.num_workers]
      same_output: true
      require: [array_max(stages.duration.max) < interval 2 minutes]
      solution: salt
      false_fixes: {twice-the-workers: Not met, drop-rows: output is not the same}

variants:
  salt:
    about: The last resort, since the code gets harder to read.
    program: |
      is_hot = F.col("campaign") == 0
      clicks = spark.read.parquet("s3://ads/clicks/")
      clicks = clicks.withColumn("salt", F.when(is_hot, F.pmod(F.hash("page"), F.lit(64))).otherwise(0))
      campaigns = spark.read.parquet("s3://ads/campaigns/")
      campaigns = campaigns.withColumn("salt", F.explode(F.sequence(F.lit(0), F.when(is_hot, 63).otherwise(0))))
      clicks.join(campaigns, ["campaign", "salt"], "full").drop("salt").write.parquet("s3://ads/reconciled/")
  twice-the-workers:
    cluster: {num_workers: 8}
  drop-rows:
    about: Fast, but it leaves out rows that the auditors need.
    program: |
      clicks = spark.read.parquet("s3://ads/clicks/").filter("campaign != 0")
      clicks.join(spark.read.parquet("s3://ads/campaigns/"), "campaign").write.parquet("s3://ads/reconciled/")
