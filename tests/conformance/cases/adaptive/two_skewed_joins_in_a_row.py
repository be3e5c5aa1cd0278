# metrics: exact
# A join on another key has a shuffle between them anyway, so both are split; one on the same key forbids it.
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
products = spark.read.parquet("data/products")
trips = spark.read.parquet("data/trips")
print(orders.join(customers, "customer_id").join(products, "product_id").agg(F.sum("price"), F.count("name")).collect())
again = customers.select("customer_id", F.col("vip").alias("again"))
print(orders.join(customers, "customer_id").join(again, "customer_id").agg(F.sum("qty"), F.count("again")).collect())
both = orders.join(customers, "customer_id").select("qty").union(trips.groupBy("minutes").count().select("minutes"))
print(both.agg(F.sum("qty")).collect())
orders.join(customers, "customer_id").write.parquet("joined")
