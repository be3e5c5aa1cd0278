# metrics: exact
# The size of the partial aggregates stands for that of the result.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "12")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.autoBroadcastJoinThreshold", "16k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
spend = trips.groupBy((F.col("minutes") % 10).alias("qty")).agg(F.max("km").alias("most"))
print(orders.join(spend, "qty").agg(F.max("most"), F.sum("amount")).collect())
