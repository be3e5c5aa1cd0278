from pathlib import Path

from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
spark.range(0, 200, 1, 2).withColumn("k", F.col("id") % 40).write.option("maxRecordsPerFile", 2).partitionBy("k").parquet("out")
print(len(list(Path("out").glob("k=*/part-*"))))
table = spark.read.parquet("out")
print(table.count(), table.filter("k = 7").agg(F.sum("id")).first(), table.select("k").distinct().count())
spark.range(3).withColumn("k", F.lit(7)).write.option("partitionOverwriteMode", "dynamic").partitionBy("k").parquet("out", mode="overwrite")
print(spark.read.parquet("out").count())
spark.range(3).write.format("noop").mode("overwrite").save()
spark.range(3).select("id", "id").write.json("twice")
