# metrics: totals
# Plain functions get one more copy of each row, and a FILTER on a distinct function forces the copies.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
both = trips.groupBy("status").agg(F.countDistinct("city"), F.sum_distinct("minutes"), F.count("*"), F.max("km"))
print(sorted(both.collect()))
trips.createTempView("t")
print(spark.sql("select count(distinct city) filter (where minutes > 30), sum(minutes) from t").collect())
print(trips.agg(F.countDistinct("city", "status"), F.avg("minutes")).collect())
