# metrics: exact
# Without a broadcast, a cross join has a task for each pair of partitions.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
products = spark.read.parquet("data/products")
print(spark.range(0, 30, 1, 3).crossJoin(spark.range(0, 20, 1, 2)).count())
print(products.join(spark.range(0, 9, 1, 3), F.col("id") > F.col("price")).count())
