# metrics: records
# One task for each partition, empty or not; one task if there is none.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
orders.filter(F.col("order_id") < 100).write.parquet("first")
orders.groupBy("channel").count().write.csv("counts")
orders.repartition(3).sortWithinPartitions("qty").write.option("maxRecordsPerFile", 5000).parquet("sorted")
orders.coalesce(2).write.format("noop").mode("overwrite").save()
spark.range(0).write.parquet("none")
print(spark.read.parquet("first").count(), spark.read.parquet("none").count())
