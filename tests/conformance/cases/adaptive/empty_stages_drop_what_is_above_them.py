# metrics: exact
# An empty shuffle ends a grouping, leaves an anti join its left side, and drops out of a union.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "8")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
trips = spark.read.parquet("data/trips")
nobody = customers.filter(F.length("name") > 99)
print(nobody.groupBy("country").count().orderBy("count").collect())
print(orders.join(nobody, "customer_id", "left_anti").agg(F.sum("qty")).collect())
print(len(nobody.groupBy("country").count().union(trips.groupBy("city").count()).collect()))
print(nobody.repartition(3).count(), nobody.repartition(3).rdd.getNumPartitions())
nobody.groupBy("country").count().write.parquet("none")
