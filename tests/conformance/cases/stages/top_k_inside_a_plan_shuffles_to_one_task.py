# metrics: exact
# Each task keeps its top rows, and one more task merges them.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
products = spark.read.parquet("data/products")
top = orders.orderBy(F.desc("amount"), "order_id").limit(10)
print(top.agg(F.sum("qty")).collect())
print(top.join(products, "product_id").count())
print(orders.orderBy("order_id").select("order_id").offset(3).limit(2).collect())
