# metrics: exact
# Inference reads the files once more, and a pushed filter lowers the records read.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
trips.select("trip_id", "city", "minutes").coalesce(1).write.csv("t", header=True)
spark.conf.set("spark.sql.files.maxPartitionBytes", "64k")
text = spark.read.csv("t", header=True, inferSchema=True)
print(text.filter(F.col("minutes") > 30).groupBy("city").count().count())
text.show(2)
