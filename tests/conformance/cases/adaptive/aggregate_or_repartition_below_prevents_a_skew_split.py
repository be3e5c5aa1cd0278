# metrics: exact
# Both sides must come straight from shuffles that were added for the join.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "16")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "3")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "64k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
spend = orders.groupBy("customer_id").agg(F.max("amount").alias("most"))
print(orders.join(spend, "customer_id").agg(F.sum("most"), F.sum("qty")).collect())
print(orders.repartition("customer_id").join(customers, "customer_id").agg(F.sum("qty")).collect())
