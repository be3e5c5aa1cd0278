# metrics: exact
# Each grouping set is a copy of the rows, told apart by a number that is shuffled with the keys.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
print(len(trips.rollup("city", "status").count().collect()))
print(len(orders.cube("channel", "qty").agg(F.sum("amount")).collect()))
