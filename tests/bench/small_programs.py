"""Our whole process against Spark's, on a program that joins two small files."""

import shutil
from collections.abc import Iterator

from measure import Figure, Setting, best_of, time_once

SESSION = """
from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
"""
MAKE_FILES = """
customers = spark.range(100, numPartitions=1).selectExpr("id customer_id", "concat('c', id % 5) country")
customers.write.parquet("customers")
orders = spark.range(1000, numPartitions=1).selectExpr("id % 100 customer_id", "id amount")
orders.write.csv("orders", header=True)
"""
PROGRAM = """
orders = spark.read.csv("orders", header=True, inferSchema=True)
customers = spark.read.parquet("customers")
totals = orders.join(customers, "customer_id").groupBy("country").agg(F.sum("amount").alias("total"))
totals.orderBy("country").show()
"""
SCRIPT = """
CREATE TEMPORARY VIEW orders USING csv OPTIONS (path 'orders', header true, inferSchema true);
SELECT country, sum(amount) AS total
FROM orders JOIN parquet.`customers` USING (customer_id) GROUP BY country ORDER BY country
"""
# Spark's own spark-sql would start a Hive metastore too, which takes longer.
RUN_SCRIPT = """
*definitions, query = open("small.sql").read().split(";")
for definition in definitions:
    spark.sql(definition)
spark.sql(query).show(truncate=False)
"""


def figures(setting: Setting) -> Iterator[Figure]:
    folder = setting.folder / "small"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "small.sql").write_text(SCRIPT)
    for name, body in {"make_files.py": MAKE_FILES, "small.py": PROGRAM, "run_script.py": RUN_SCRIPT}.items():
        (folder / name).write_text(SESSION + body)
    time_once([setting.firedrill, "submit", "make_files.py"], folder)

    for language, ours, theirs in [
        ("PySpark", "small.py", "small.py"),
        ("SQL", "small.sql", "run_script.py"),
    ]:
        firedrill = best_of(10, [setting.firedrill, "submit", ours], folder)
        runs = 2 if language == "PySpark" else 1  # The first brings Spark's files into memory.
        spark = best_of(runs, [setting.peer_python, theirs], folder, setting.peer_environment)
        if firedrill.stdout != spark.stdout:
            raise RuntimeError(f"{ours} printed\n{firedrill.stdout}and on Spark\n{spark.stdout}")
        ratio = spark.seconds / firedrill.seconds
        measured = f"{ratio:.0f}x: {firedrill.seconds * 1000:.0f} ms against {spark.seconds:.1f} s"
        yield Figure(f"A small {language} program, against Spark", measured, "100x", ratio >= 100)
