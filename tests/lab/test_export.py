"""`export` writes what real spark-submit needs."""

import pyarrow as pa
import pyarrow.parquet as pq

SHOP = """
python_path: [src]
cluster: {num_workers: 3, spark_conf: {spark.sql.shuffle.partitions: 5}}
data:
  s3://shop/orders/: {rows: 1000, files: 4, columns: {k: {between: [1, 9]}, qty: {type: string, value: "1"}}}
  main.crm.keys: {rows: 10, columns: {k: {sequence: 0}}}
events:
  - hot_key: {data: s3://shop/orders/, column: k, value: 0, rows: 300}
  - bad_value: {data: s3://shop/orders/, column: qty, value: n/a, file: 2}
  - {at: 1h, kill_executor: 0}
program: |
  from rules import HOT
  hot = spark.read.parquet("s3://shop/orders/").join(spark.table("main.crm.keys"), "k").where(HOT)
  hot.write.parquet("/out/hot")
  print(spark.sql("select count(*) from parquet.`/out/hot`").first()[0])
"""
MODULES = {"src/rules.py": "HOT = 'k = 0'"}


def rows_in(folder):
    return pa.concat_tables(pq.ParquetFile(file).read() for file in folder.glob("*.parquet"))


def test_data_has_the_faults_and_the_program_gives_the_same_answer(scenario, firedrill):
    shop = scenario(SHOP, MODULES)
    done = firedrill("export", "s.yaml", "out")
    assert done.returncode == 0, done.stderr
    assert "Left out: 1 of the events" in done.stdout
    out = shop.folder / "out"
    orders = rows_in(out / "data/s3/shop/orders").to_pydict()
    assert (len(orders["k"]), orders["k"].count(0), orders["qty"].count("n/a")) == (1000, 300, 1)
    assert {"spark.sql.shuffle.partitions 5", "spark.executor.instances 3"} < set(
        (out / "spark.conf").read_text().splitlines()
    )

    submitted = firedrill("submit", "main.py", cwd=out)
    assert submitted.stdout == shop.output() == "300\n", submitted.stderr
    assert rows_in(out / "data/dbfs/out/hot").num_rows == 300


def test_nothing_is_replaced(scenario, firedrill):
    shop = scenario(SHOP, {**MODULES, "out/main.py": "mine"})
    for folder in ["out", "out/main.py"]:
        assert firedrill("export", "s.yaml", folder).returncode == 2
    assert [file.read_text() for file in (shop.folder / "out").iterdir()] == ["mine"]
