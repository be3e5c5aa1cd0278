# metrics: exact
# A predicate on one key is copied to the other side, unless that side is preserved.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
print(orders.join(customers.filter(F.col("customer_id") % 100 == 7), "customer_id").count())
print(orders.filter(F.col("customer_id") > 3000).join(customers, "customer_id", "left").agg(F.count("name")).collect())
print(orders.join(customers.filter(F.col("customer_id") < 50), "customer_id", "left").agg(F.count("name")).collect())
print(orders.join(customers, "customer_id", "right").agg(F.count("qty")).collect())
print(orders.join(customers, "customer_id").filter("(qty = 1 and vip) or (qty = 2 and country = 'DE')").count())
print(orders.join(customers, orders.product_id == customers.customer_id).count())
