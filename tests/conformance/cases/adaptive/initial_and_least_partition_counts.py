# metrics: exact
# The shuffle starts with initialPartitionNum, and minPartitionNum lowers the target size.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.adaptive.coalescePartitions.initialPartitionNum", "40")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionNum", "7")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "4k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
print(len(orders.groupBy("customer_id").count().collect()))
print(orders.select("order_id").repartition("order_id").rdd.getNumPartitions())
