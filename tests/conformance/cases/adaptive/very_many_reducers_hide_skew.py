# metrics: exact
# Above 2000 reducers a map status keeps only the mean of its blocks, so the hot partition is not seen.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "2001")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "3")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "64k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
print(orders.join(customers, "customer_id").agg(F.sum("qty")).collect())
