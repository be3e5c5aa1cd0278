# metrics: exact
# rank and dense_rank are cut before the shuffle too, but not above the threshold or beside a whole-partition function.
from pyspark.sql import SparkSession, Window, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
by_time = Window.partitionBy("city").orderBy(F.desc("minutes"))
print(trips.withColumn("r", F.rank().over(by_time)).filter("r = 1").count())
print(trips.withColumn("r", F.dense_rank().over(by_time)).filter("r <= 3").count())
print(trips.withColumn("r", F.row_number().over(by_time)).filter("r < 2000").count())
print(trips.withColumn("r", F.rank().over(by_time)).withColumn("n", F.count("*").over(Window.partitionBy("city"))).filter("r = 1").agg(F.max("n")).collect())
