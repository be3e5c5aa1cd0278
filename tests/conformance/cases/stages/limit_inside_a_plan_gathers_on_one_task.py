# metrics: exact
# A limit that is not collected is applied in each task and again after a shuffle to one partition.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
print(orders.limit(100).agg(F.count("qty")).collect())
print(orders.limit(5000).groupBy("channel").count().agg(F.sum("count")).collect())
orders.select("order_id").limit(7).write.parquet("few")
