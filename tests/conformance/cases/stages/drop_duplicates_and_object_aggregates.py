# metrics: exact
# The other columns ride along as buffers, and objects are shuffled in serialised form.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
print(trips.dropDuplicates(["city"]).select("city", F.col("status").isNull().alias("gone")).groupBy("gone").count().collect())
print(orders.groupBy("channel").agg(F.size(F.collect_set("qty")).alias("n")).agg(F.sum("n")).collect())
print(len(orders.groupBy("channel").agg(F.stddev("qty"), F.approx_count_distinct("product_id"), F.first("qty")).collect()))
