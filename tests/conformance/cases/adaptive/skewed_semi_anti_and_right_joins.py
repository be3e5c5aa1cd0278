# metrics: exact
# Semi and anti joins split their left side, and a right outer join its right.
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
vips = customers.filter("vip")
print(orders.join(vips, "customer_id", "left_semi").agg(F.sum("qty")).collect())
print(orders.join(vips, "customer_id", "left_anti").agg(F.sum("qty")).collect())
print(customers.join(orders, "customer_id", "right").agg(F.sum("qty"), F.count("name")).collect())
