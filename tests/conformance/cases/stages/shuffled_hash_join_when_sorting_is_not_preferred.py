# metrics: exact
# A side a third of the other, and small for each partition, is hashed; a hint may hash the preserved side.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "16k")
    .config("spark.sql.join.preferSortMergeJoin", "false")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
products = spark.read.parquet("data/products")
print(orders.join(customers, "customer_id").agg(F.sum("amount"), F.count("country")).collect())
print(customers.hint("shuffle_hash").join(orders, "customer_id", "left").agg(F.count("qty")).collect())
print(F.broadcast(customers).join(orders, "customer_id", "left").agg(F.count("qty")).collect())
print(orders.join(products.hint("merge"), "product_id").count())
