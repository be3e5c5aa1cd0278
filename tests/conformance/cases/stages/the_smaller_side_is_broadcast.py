# metrics: exact
# Both sides fit, so the smaller is built; an aggregate or a limit shrinks an estimate and a join inflates it.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
products = spark.read.parquet("data/products")
print(customers.join(orders, "customer_id").agg(F.sum("qty")).collect())
print(products.join(orders, "product_id", "left").agg(F.sum("qty")).collect())
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "20k")
print(orders.join(customers.orderBy("customer_id").limit(100), "customer_id").agg(F.max("name")).collect())
print(orders.join(customers.filter("customer_id < 5"), "customer_id").agg(F.max("name")).collect())
named = orders.join(products, "product_id")
print(named.join(named.select("order_id", F.col("price").alias("again")), "order_id").count())
