"""One job to diagnose, chosen by the argument: skewed, spilling or healthy."""

import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
spark.conf.set("spark.sql.adaptive.enabled", sys.argv[1] == "healthy")


def orders(rows, key):
    return spark.range(0, rows, 1, 4).selectExpr("id", f"{key} AS key", "xxhash64(id) AS a", "id * 7 AS b")


customers = spark.range(0, 100_000, 1, 4).selectExpr("id AS key", "id % 50 AS region")
if sys.argv[1] == "skewed":
    spark.conf.set("spark.sql.shuffle.partitions", 32)
    joined = orders(1_000_000, "if(id % 10 = 0, id % 99991, 0)").join(customers, "key")
    # Enough work for each row that the hot key's task takes many seconds on any machine.
    frame = joined.selectExpr("sha2(repeat(concat(a, region), 250), 512) AS digest")
elif sys.argv[1] == "spilling":
    spark.conf.set("spark.sql.shuffle.partitions", 4)
    frame = orders(8_000_000, "id % 99991").select(
        F.row_number().over(Window.partitionBy("key").orderBy("a")), "b"
    )
else:
    frame = orders(200_000, "id % 99991").join(customers, "key").groupBy("region").count()
frame.write.format("noop").mode("overwrite").save()
