title: The driver runs out of memory while the executors are fine
about: >
  collect() brings every row into the one process that runs the program. Someone has lifted
  spark.driver.maxResultSize, the guard that would have refused, so the driver fills its heap, stops answering
  while it collects garbage, and dies. The variants fill it in other ways, and then stop filling it.
scale: 10_000

cluster:
  node_type_id: m5d.2xlarge
  driver_node_type_id: small
  num_workers: 4
  spark_conf: {spark.driver.maxResultSize: 0}
node_types:
  small: {cores: 2, memory: 4GiB}
  tiny: {cores: 2, memory: 700MiB}

data:
  s3://shop/products/:
    rows: 30e6
    columns:
      product_id: {sequence: 0}
      brand: {choice: [acme, globex, initech]}
      blurb: {length: 60}
  s3://shop/views/:
    rows: 100e6
    files: 32
    columns:
      product_id: {references: {data: s3://shop/products/, column: product_id}}

program: |
  products = spark.read.parquet("s3://shop/products/")
  rows = products.collect()
  print(len({row.brand for row in rows}))

expect:
  - error.message like '%OutOfMemoryError%' and error.line = 2
  - array_contains(clusters[0].events.type, 'DRIVER_NOT_RESPONDING')
  - not exists(executors, e -> e.removed_ms is not null)

variants:
  to-pandas:
    about: toPandas() is a collect too.
    program: |
      products = spark.read.parquet("s3://shop/products/")
      frame = products.toPandas()
      print(frame.brand.nunique())
  max-result-size:
    about: With the guard back at its default of 1 GiB, the job is refused early and the driver lives.
    cluster: {spark_conf: {spark.driver.maxResultSize: null}}
    expect:
      - error.message like '%spark.driver.maxResultSize%' and error.line = 2
      - not array_contains(clusters[0].events.type, 'DRIVER_NOT_RESPONDING')
  broadcast:
    about: A broadcast table is collected and built on the driver first.
    program: |
      views, products = spark.read.parquet("s3://shop/views/"), spark.read.parquet("s3://shop/products/")
      views.join(F.broadcast(products), "product_id").write.parquet("s3://shop/viewed/")
  no-broadcast:
    about: Without the hint Spark shuffles both sides, and no row passes through the driver.
    program: |
      views, products = spark.read.parquet("s3://shop/views/"), spark.read.parquet("s3://shop/products/")
      views.join(products, "product_id").write.parquet("s3://shop/viewed/")
    expect: &healthy
      - run.result = 'SUCCESS' and not array_contains(clusters[0].events.type, 'DRIVER_NOT_RESPONDING')
  file-listing:
    about: >
      The driver keeps an entry for every file that it lists, before any row is read. A real driver needs
      millions of files to die of it; this one has about the least heap that Spark accepts, so that fewer do.
    cluster: {driver_node_type_id: tiny}
    data: {s3://shop/views/: {files: 380_000}}
    program: |
      path = "s3://shop/views/"
      views = spark.read.parquet(path)
  unresponsive:
    about: A result that only just fits. The run succeeds, but the driver is lost in garbage collection meanwhile.
    data: {s3://shop/products/: {rows: 14.5e6}}
    expect:
      - run.result = 'SUCCESS' and array_contains(clusters[0].events.type, 'DRIVER_NOT_RESPONDING')
  aggregate-first:
    about: The executors reduce the rows, and the driver gets three.
    program: |
      products = spark.read.parquet("s3://shop/products/")
      rows = products.select("brand").distinct().collect()
      print(len(rows))
    expect: *healthy
  larger-driver:
    about: It works until the table grows.
    cluster: {driver_node_type_id: m5d.2xlarge}
    expect: *healthy
  more-workers:
    about: A false fix. The rows still end up in the same heap.
    cluster: {num_workers: 16}
