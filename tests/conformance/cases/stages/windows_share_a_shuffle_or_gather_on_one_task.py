# metrics: exact
# Windows over the same keys share a shuffle; one without keys takes all rows to one task.
from pyspark.sql import SparkSession, Window, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
by_city = Window.partitionBy("city")
ranked = trips.select(
    F.rank().over(by_city.orderBy("minutes")).alias("a"),
    F.sum("minutes").over(Window.partitionBy("city", "status")).alias("b"),
    F.max("km").over(by_city).alias("c"),
)
print(ranked.agg(F.max("a"), F.max("b"), F.min("c")).collect())
print(trips.select(F.row_number().over(Window.orderBy("trip_id")).alias("n")).agg(F.sum("n")).collect())
print(trips.withColumn("n", F.row_number().over(Window.orderBy("trip_id"))).filter("n <= 3").agg(F.sum("minutes")).collect())
