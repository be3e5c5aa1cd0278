title: A day at the shop, for `firedrill explore`
about: >
  Joins of each kind over a hot key, aggregates, a window, a cache and two writes. Few rows exist, so a
  simulation is quick, yet they stand for enough bytes to spill, split and run out of memory.
scale: 50_000

cluster:
  num_workers: 3
  spark_conf: {spark.sql.shuffle.partitions: 12}

data:
  shop.customers:
    rows: 10e6
    files: 2
    columns:
      customer_id: {sequence: 0}
      country: {choice: {US: 6, DE: 2, JP: 2}, nulls: 0.1}
  shop.products:
    rows: 40
    files: 1
    columns:
      product_id: {sequence: 0}
      price: {type: "decimal(9,2)", between: [1, 90]}
  shop.orders:
    rows: 60e6
    files: 8
    columns:
      order_id: {sequence: 1}
      customer_id: {references: {data: shop.customers, column: customer_id}, nulls: 0.05}
      product_id: {references: {data: shop.products, column: product_id}}
      qty: {type: int, between: [1, 9]}
      note: {length: 20}

events:
  - hot_key: {data: shop.orders, column: customer_id, value: 0, rows: 20e6}

program: {file: shop-day.sql}

expect:
  - run.result = 'SUCCESS'
