# metrics: totals
# Once a stage has fewer rows than the limit, all its partitions are read in one job.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.adaptive.coalescePartitions.enabled", "false")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
print(len(orders.groupBy("channel").count().take(100)))
print(len(orders.groupBy("customer_id").count().take(5)))
orders.groupBy("channel").count().orderBy("channel").show()
print(orders.limit(10).groupBy("qty").count().agg(F.sum("count")).collect())
