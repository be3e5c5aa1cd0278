# metrics: exact
# Partitions below the local map threshold are hashed and not sorted, so an empty one no longer skips the other side.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "8")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
products = spark.read.parquet("data/products")
cheapest = products.filter(F.col("price") * 2 < 12)
print(cheapest.join(orders, "product_id").agg(F.sum("qty")).collect())
