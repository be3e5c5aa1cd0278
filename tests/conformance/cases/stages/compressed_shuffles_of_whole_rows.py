# metrics: records
# Compressed sizes depend on the values and their order.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "true")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
spark.conf.set("spark.sql.shuffle.partitions", "50")
print(len(orders.repartition("customer_id").collect()), len(trips.repartition(8).collect()))
