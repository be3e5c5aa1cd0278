title: count() passes, and the write of the same frame fails
about: >
  A count needs no value of the cast column, so the optimizer drops the cast and the bad row is never
  parsed. A write needs every column. A count that succeeds says nothing about the steps before it.

data:
  s3://billing/invoices/:
    rows: 60_000
    files: 12
    columns:
      invoice_id: {sequence: 1}
      amount_text: {type: string, between: [100, 99_999]}

events:
  - bad_value: {data: s3://billing/invoices/, column: amount_text, value: "1,250", file: 9}

program: |
  invoices = spark.read.parquet("s3://billing/invoices/")
  typed = invoices.withColumn("amount", F.col("amount_text").cast("int"))
  print(typed.count())
  typed.write.parquet("s3://billing/typed/")

expect:
  - stdout = '60000\n'
  - lower(queries[0].plan) not like '%cast(%'
  - error.condition = 'CAST_INVALID_INPUT' and error.line = 4

variants:
  count-the-column:
    about: Counting the cast column's values does compute it, so the check fails before the write starts.
    program: |
      invoices = spark.read.parquet("s3://billing/invoices/")
      typed = invoices.withColumn("amount", F.col("amount_text").cast("int"))
      print(typed.agg(F.count("amount")).first())
      typed.write.parquet("s3://billing/typed/")
    expect:
      - error.condition = 'CAST_INVALID_INPUT' and error.line = 3
