from pathlib import Path

from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
Path("in.json").write_text(
    '{"n": 1, "x": 1, "d": "1,234.567", "day": "2024-03-14", "ts": 1700000000, "raw": "QUI=", "list": [1, null], "map": {"a": 1}, "box": {"a": 1, "b": 2}}\n'
    '{"n": "2", "x": "NaN", "d": 1e2, "day": "2024-03-14T08:00", "ts": "2024-03-14 08:00:00+01:00", "list": [1, "a", 3], "box": {"a": "x", "b": 2}}\n'
    '{"n": 3.0, "x": "1.5", "day": 19000, "ts": "", "map": {"a": "x", "b": 2}, "box": 5, "list": 1}\n'
    '{"n": 3000000000, "x": -Infinity}\n'
)
schema = "n int, x double, d decimal(6,2), day date, ts timestamp, raw binary, list array<int>, map map<string,int>, box struct<a:int,b:int>"
df = spark.read.json("in.json", schema + ", _corrupt_record string")
df.withColumn("_corrupt_record", F.length("_corrupt_record")).show(truncate=False)
print(spark.read.json("in.json", schema, mode="DROPMALFORMED").select("x").collect())
spark.read.json("in.json", mode="FAILFAST").select("n").show()
Path("broken.json").write_text("{")
spark.read.json("broken.json", mode="FAILFAST")
