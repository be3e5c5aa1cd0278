from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("in.csv").write_text("1,pen,3\n2,ink,n/a\n3,pad\n4,cap,5,extra\nx,nib,6\n")
schema = "id int, item string, qty int"
dropping = spark.read.csv("in.csv", schema, mode="DROPMALFORMED")
print(dropping.select("item", "qty").collect(), dropping.filter("id > 1").count())
kept = spark.read.csv("in.csv", schema + ", bad string", columnNameOfCorruptRecord="bad")
kept.select("id", "bad").show()
kept.filter("bad is not null").show()
strict = spark.read.csv("in.csv", schema, mode="FAILFAST")
print(strict.first(), strict.filter("item = 'pen'").collect())
strict.filter("qty > 0").collect()
