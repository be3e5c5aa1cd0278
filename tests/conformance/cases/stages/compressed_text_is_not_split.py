# metrics: exact
# A gzip file is one task at any size. JSON is read once more to infer its schema.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
slim = trips.select("trip_id", "city").coalesce(1)
slim.write.csv("zipped", compression="gzip")
slim.write.json("lines")
spark.conf.set("spark.sql.files.maxPartitionBytes", "50k")
print(spark.read.csv("zipped", "trip_id long, city string").count())
print(spark.read.json("lines").filter(F.col("trip_id") < 100).count())
print(spark.read.text("lines").count())
print(len(spark.read.json("lines", "trip_id long, city string").filter(F.col("trip_id") % 50 == 0).take(3)))
