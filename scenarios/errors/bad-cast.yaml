title: One bad value, and the traceback points at the wrong line
about: >
  A day of trips lies in 400 files, and one fare among them reads 12.50USD. Line 2 holds the bug, but it
  only records a cast: the files' footers give a column's type, not its values. Nothing reads a row until
  line 4 asks for a result, so that is where the program dies, long after it started.
scale: 100_000

cluster:
  num_workers: 1

data:
  s3://rides/trips/2024-03-14/:
    rows: 32e9
    files: 400
    columns:
      trip_id: {sequence: 1}
      city: {choice: {Lagos: 5, Lima: 3, Lisbon: 2, Osaka: 4}}
      fare_text: {type: string, between: [300, 9000]}

events:
  - bad_value: {data: s3://rides/trips/2024-03-14/, column: fare_text, value: 12.50USD, file: 380}

program: |
  day = spark.read.parquet("s3://rides/trips/2024-03-14/")
  fares = day.withColumn("cents", F.col("fare_text").cast("int"))
  totals = fares.groupBy("city").agg(F.sum("cents").alias("total"), F.count_if(F.isnull("cents")).alias("bad"))
  print(*sorted(totals.collect()), sep="\n")

expect:
  - run.result = 'FAILED'
  - error.condition = 'CAST_INVALID_INPUT' and error.message like '%12.50USD%'
  - error.line = 4
  - error.message like '%"cast" was called from%main.py:2%'
  - not exists(calls, c -> c.line in (2, 3) and size(c.jobs) > 0)
  - run.duration between interval 14 minutes and interval 22 minutes

variants:
  ansi-off:
    about: The job succeeds, and every cast in it now turns what it cannot read into NULL without a word.
    cluster: {spark_conf: {spark.sql.ansi.enabled: false}}
    expect: &one-null-fare
      - run.result = 'SUCCESS'
      - regexp_count(stdout, 'bad=1') = 1 and regexp_count(stdout, 'bad=0') = 3
  try-cast:
    about: Only this cast gives NULL for a bad value, and the code says so.
    program: |
      day = spark.read.parquet("s3://rides/trips/2024-03-14/")
      fares = day.withColumn("cents", F.col("fare_text").try_cast("int"))
      totals = fares.groupBy("city").agg(F.sum("cents").alias("total"), F.count_if(F.isnull("cents")).alias("bad"))
      print(*sorted(totals.collect()), sep="\n")
    expect: *one-null-fare
