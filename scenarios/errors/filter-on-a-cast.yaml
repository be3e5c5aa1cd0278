title: A filter after a cast does not shield it
about: >
  One row has n/a in qty_text. The filter on line 3 has to compute the cast for each row before it can
  decide to drop it, so even a count fails, on line 4.

data:
  s3://wh/stock/:
    rows: 50_000
    files: 10
    columns:
      sku: {sequence: 100_000}
      qty_text: {type: string, between: [0, 499]}

events:
  - bad_value: {data: s3://wh/stock/, column: qty_text, value: n/a, file: 6}

program: |
  shelves = spark.read.parquet("s3://wh/stock/")
  counted = shelves.withColumn("qty", F.col("qty_text").cast("int"))
  running_out = counted.filter(F.col("qty") < 10)
  print(running_out.count())

expect:
  - error.condition = 'CAST_INVALID_INPUT' and error.message like '%n/a%'
  - error.line = 4
  - not exists(calls, c -> c.line in (2, 3) and size(c.jobs) > 0)

variants:
  ansi-off:
    about: Without ANSI mode the cast gives NULL, the filter drops that row, and no line fails.
    cluster: {spark_conf: {spark.sql.ansi.enabled: false}}
    expect:
      - run.result = 'SUCCESS' and int(stdout) between 900 and 1100
