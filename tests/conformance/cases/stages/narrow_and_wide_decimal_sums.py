# metrics: exact
# A narrow decimal is summed as a long; a wide one needs a wide buffer.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
narrow, wide = F.col("amount").cast("decimal(7,2)"), F.col("amount").cast("decimal(20,2)")
print(sorted(orders.groupBy("channel").agg(F.sum(narrow), F.avg(narrow)).collect()))
print(sorted(orders.groupBy("channel").agg(F.sum(wide), F.avg(wide), F.max(wide)).collect()))
print(orders.agg(F.count_if(F.col("qty") > 3), F.bool_or(F.col("qty") > 8), F.max_by("order_id", "order_id"), F.round(F.corr("qty", "product_id"), 6)).collect())
