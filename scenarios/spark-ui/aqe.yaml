title: What adaptive execution fixes, and what it cannot
about: >
  After each shuffle Spark plans the rest of the query again from the sizes that it has seen. Here it merges
  200 small shuffle partitions into a few. The variants show its other two repairs, and a skew that is
  beyond it.
scale: 2000

cluster:
  node_type_id: m5d.2xlarge
  num_workers: 4

data:
  s3://bank/accounts/:
    rows: 20e6
    files: 16
    columns:
      account_id: {sequence: 0}
      branch: {type: int, between: [1, 2000]}
  s3://bank/payments/:
    rows: 300e6
    columns:
      account_id: {references: {data: s3://bank/accounts/, column: account_id}}
      cents: {type: int, between: [1, 500_000]}
      memo: {length: 30}

program: |
  accounts = spark.read.parquet("s3://bank/accounts/")
  accounts.groupBy("branch").count().write.parquet("s3://bank/branch_sizes/")

expect:
  - queries[0].plan like '%AQEShuffleRead coalesced%'
  - size(element_at(stages, -1).tasks) < 10

variants:
  not-coalesced:
    about: For comparison, the same query without adaptive execution.
    cluster: {spark_conf: {spark.sql.adaptive.enabled: false}}
    expect:
      - size(element_at(stages, -1).tasks) = 200
  to-broadcast:
    about: The filtered accounts turn out to be small, so the planned sort-merge join becomes a broadcast join.
    program: |
      payments = spark.read.parquet("s3://bank/payments/")
      accounts = spark.read.parquet("s3://bank/accounts/").filter(F.col("branch") <= 10)
      payments.join(accounts, "account_id").write.parquet("s3://bank/statements/")
    expect:
      - queries[0].plan like '%Final Plan%BroadcastHashJoin%Initial Plan%SortMergeJoin%'
  skew-split:
    about: One account has a fifth of all payments. Its partition is split among many tasks.
    events: &one-busy-account
      - hot_key: {data: s3://bank/payments/, column: account_id, value: 7, rows: 60e6}
    program: |
      payments = spark.read.parquet("s3://bank/payments/")
      accounts = spark.read.parquet("s3://bank/accounts/")
      payments.join(accounts, "account_id").write.parquet("s3://bank/statements/")
    expect:
      - queries[0].plan like '%skew=true%'
      - element_at(stages, -1).shuffle_read_bytes.max < 3 * element_at(stages, -1).shuffle_read_bytes.median
  skewed-aggregation:
    about: All rows of a group must meet in one task, so there is nothing to split.
    events: *one-busy-account
    program: |
      payments = spark.read.parquet("s3://bank/payments/")
      payments.groupBy("account_id").agg(F.size(F.collect_set("memo"))).write.parquet("s3://bank/memos/")
    expect:
      - run.result = 'SUCCESS' and queries[0].plan not like '%skew%'
      - element_at(stages, -1).shuffle_read_bytes.max > 10 * element_at(stages, -1).shuffle_read_bytes.median
  skewed-sum:
    about: A sum is not skewed by the same key, since each map task first adds up its own rows.
    events: *one-busy-account
    program: |
      payments = spark.read.parquet("s3://bank/payments/")
      payments.groupBy("account_id").agg(F.sum("cents")).write.parquet("s3://bank/balances/")
    expect:
      - element_at(stages, -1).shuffle_read_bytes.max < 2 * element_at(stages, -1).shuffle_read_bytes.median
