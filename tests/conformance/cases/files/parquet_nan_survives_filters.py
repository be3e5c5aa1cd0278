from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1.0,), (float("nan"),), (2.0,)], "x double").coalesce(1).write.parquet("out")
table = spark.read.parquet("out")
for condition in ["x > 5", "x = double('nan')", "x < 0", "x != 1"]:
    print(table.filter(condition).collect())
