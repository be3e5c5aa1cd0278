# metrics: exact
# The cached plan keeps its partitions, and once it is built a grouping by its key needs no shuffle.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
per_product = orders.groupBy("product_id").agg(F.sum("qty").alias("units")).cache()
print(len(per_product.groupBy("product_id").agg(F.max("units")).collect()))
print(per_product.count())
print(len(per_product.collect()))
slim = trips.select("city").cache()
print(slim.count())
