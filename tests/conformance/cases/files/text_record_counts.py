# metrics: records
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("in.csv").write_text("id,name\n" + "".join(f"{n},n{n}\n" for n in range(100)))
Path("in.json").write_text("".join(f'{{"id": {n}}}\n' for n in range(100)))
table = spark.read.csv("in.csv", header=True, inferSchema=True)
print(len(table.filter("id < 10").collect()), len(table.filter("id % 10 = 0").collect()), table.count())
table.show(3)
print(len(spark.read.json("in.json").filter("id in (1, 2, 3)").collect()))
print(spark.read.text("in.json").filter("value like '%7%'").count())
