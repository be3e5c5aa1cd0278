# metrics: exact
# A rebalance deals rows round robin, and AQE then merges or splits the partitions.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "24")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
print(len(orders.select("order_id").hint("rebalance").collect()))
orders.select("order_id").hint("rebalance").write.parquet("even")
orders.select("order_id", "channel").repartition("channel").write.partitionBy("channel").parquet("by_channel")
spark.conf.set("spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled", "false")
print(len(orders.select("customer_id").hint("rebalance", "customer_id").collect()))
