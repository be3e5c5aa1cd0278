"""Writes the tables of the calibration workloads into the folder given."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
folder = sys.argv[1]


def table(rows, files, columns):
    return spark.range(0, rows, 1, files).selectExpr("id", *columns)


def uniform(salt, bound):
    return f"pmod(xxhash64(id, {salt}), {bound})"


facts = [
    f"{uniform(1, 1000)} AS shop",
    f"{uniform(2, 500_000)} AS customer",
    f"if({uniform(3, 10)} < 7, 0, {uniform(4, 500_000)}) AS hot",
    f"{uniform(5, 100_000)} / 100 AS amount",
    f"cast({uniform(6, 9)} AS int) AS qty",
]
texts = [
    f"{uniform(2, 500_000)} AS customer",
    f"concat('city-', {uniform(7, 300)}) AS city",
    "md5(cast(id AS string)) AS token",
    "sha2(cast(id AS string), 512) AS note",
]
people = [f"concat('name-', {uniform(8, 10**9)}) AS name", f"{uniform(9, 40)} AS region"]

table(4_000_000, 4, facts).write.parquet(f"{folder}/facts")
table(1_000_000, 4, texts).write.parquet(f"{folder}/texts")
table(500_000, 4, people).write.parquet(f"{folder}/customers")
table(1000, 1, people).write.parquet(f"{folder}/shops")
table(200_000, 200, facts).write.parquet(f"{folder}/crumbs")
for name, rows, columns in (("facts", 600_000, facts), ("texts", 300_000, texts)):
    table(rows, 4, columns).write.csv(f"{folder}/{name}_csv")
    table(rows, 4, columns).write.json(f"{folder}/{name}_json")
