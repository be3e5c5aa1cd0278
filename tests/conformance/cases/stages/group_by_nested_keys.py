# metrics: exact
# Arrays and structs are hashed element by element, and shuffled with their headers.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
products = spark.read.parquet("data/products")
print(len(products.groupBy("tags").count().collect()), len(products.groupBy("box").agg(F.max("price")).collect()))
print(products.repartition(3, "category").select(F.max(F.size("tags")), F.max("box")).collect())
print(len(products.select(F.explode("tags").alias("tag"), "price").groupBy("tag").agg(F.avg("price")).collect()))
print(len(orders.repartition(4, "qty").select(F.create_map("qty", "channel")).collect()))
