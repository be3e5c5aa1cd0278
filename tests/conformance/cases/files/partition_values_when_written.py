import os
import re
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
df = spark.sql("select 1 as n, date'2024-03-14' as day, timestamp'2024-03-14 08:00:00' as ts, 1.50 as price, true as ok, 'a=b%c d' as odd, 1e7 as x")
df.write.partitionBy("DAY", "ts", "price", "ok", "odd", "x").csv("out", header=True)
print([re.sub(r"[0-9a-f-]{36}\.", "ID.", str(part)) for part in Path("out").rglob("part-*")])
back = spark.read.csv("out", header=True)
print(back.dtypes, back.collect())
for columns in [["nope"], ["n", "n"], df.columns]:
    try:
        df.write.partitionBy(columns).parquet("bad")
    except AnalysisException as e:
        print(e.getCondition())
df.filter("n = 0").write.partitionBy("day").parquet("nobody")
print(sorted(name for name in os.listdir("nobody") if not name.startswith(".")))
spark.read.parquet("nobody")
