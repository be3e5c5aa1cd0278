title: Which line does each mistake stop at?
about: >
  Spark checks on the spot whatever a file listing or a footer can tell it, and leaves the rest to the task
  that holds the row. Here a column's name is misspelled, which the schema gives away at once. The variants
  make the other mistakes in the same four lines.

data:
  s3://shop/sales/:
    rows: 40_000
    files: 20
    columns:
      store: {type: int, between: [1, 50]}
      revenue: {type: int, between: [100, 5000]}
      units: {type: int, between: [1, 20]}

program: |
  sales = spark.read.parquet("s3://shop/sales/")
  priced = sales.withColumn("unit_price", F.col("revenu") / F.col("units"))
  summary = priced.agg(F.count("*").alias("sales"), F.max("unit_price").alias("dearest"))
  print(summary.collect())

expect:
  - error.type = 'AnalysisException' and error.condition = 'UNRESOLVED_COLUMN.WITH_SUGGESTION'
  - error.line = 2

variants:
  missing-path:
    about: Reading lists the files, so a wrong path fails on the line that reads.
    program: |
      sales = spark.read.parquet("s3://shop/sale/")
      priced = sales.withColumn("unit_price", F.col("revenue") / F.col("units"))
      summary = priced.agg(F.count("*").alias("sales"), F.max("unit_price").alias("dearest"))
      print(summary.collect())
    expect:
      - error.condition = 'PATH_NOT_FOUND' and error.line = 1
      - size(stages) = 0
  zero-divisor:
    about: One sale has 0 units. Only the task that divides that row can know.
    program: &correct |
      sales = spark.read.parquet("s3://shop/sales/")
      priced = sales.withColumn("unit_price", F.col("revenue") / F.col("units"))
      summary = priced.agg(F.count("*").alias("sales"), F.max("unit_price").alias("dearest"))
      print(summary.collect())
    events:
      - bad_value: {data: s3://shop/sales/, column: units, value: 0, file: 12}
    expect:
      - error.condition = 'DIVIDE_BY_ZERO' and error.line = 4
  deleted-file:
    about: A file goes after line 1 has listed it. The task that tries to open it is the first to notice.
    program: *correct
    events: &file-vanishes
      - {after_line: 1, delete_file: {data: s3://shop/sales/, file: 17}}
    expect:
      - error.message like '%FAILED_READ_FILE.FILE_NOT_EXIST%part-00017%' and error.line = 4
  ignore-missing-files:
    about: The job succeeds without the deleted file's 2,000 rows, and does not mention them.
    program: *correct
    events: *file-vanishes
    cluster: {spark_conf: {spark.sql.files.ignoreMissingFiles: true}}
    expect: &without-the-file
      - run.result = 'SUCCESS' and stdout like '%sales=38000%'
  read-again:
    about: A new read takes a new listing, which no longer has the deleted file.
    program: |
      sales = spark.read.parquet("s3://shop/sales/")
      sales = spark.read.parquet("s3://shop/sales/")
      priced = sales.withColumn("unit_price", F.col("revenue") / F.col("units"))
      summary = priced.agg(F.count("*").alias("sales"), F.max("unit_price").alias("dearest"))
      print(summary.collect())
    events: *file-vanishes
    expect: *without-the-file
