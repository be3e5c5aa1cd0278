# metrics: exact
# Each branch of a union gets its share of the parallelism; branches partitioned alike stay together.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "20")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "4k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
trips = spark.read.parquet("data/trips")
a = orders.groupBy("customer_id").count()
b = trips.groupBy((F.col("trip_id") % 900).alias("customer_id")).count()
print(len(a.union(b).collect()))
print(len(a.select((F.col("customer_id") + 1).alias("customer_id"), "count").union(b).collect()))
print(len(a.union(customers.select("customer_id", F.lit(1))).collect()))
print(len(a.union(b).groupBy("customer_id").agg(F.sum("count")).collect()))
