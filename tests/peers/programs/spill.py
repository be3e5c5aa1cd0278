"""Jobs for a heap of 512 MB: one with a hot key, one too large everywhere, and the cure for each."""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.adaptive.enabled", "false").getOrCreate()
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")


def run(name, partitions, frame):
    spark.conf.set("spark.sql.shuffle.partitions", partitions)
    spark.sparkContext.setJobDescription(name)
    frame.write.format("noop").mode("overwrite").save()


def orders(rows, key):
    return spark.range(0, rows, 1, 4).selectExpr("id", f"{key} AS key", "xxhash64(id) AS a", "id * 7 AS b")


customers = spark.range(0, 100_000, 1, 4).selectExpr("id AS key", "id % 50 AS region")
skewed = orders(4_000_000, "if(id % 4 = 0, id % 99991, 0)")
even = orders(8_000_000, "id % 99991")
numbered = even.withColumn("n", F.row_number().over(Window.partitionBy("key").orderBy("a")))

run("skewed join", 16, skewed.join(customers, "key", "left"))
run("skewed join without its hot key", 16, skewed.where("key != 0").join(customers, "key", "left"))
run("oversized window", 4, numbered)
run("oversized window in more partitions", 64, numbered)
