# metrics: exact
# Above a Python UDF the planner knows nothing of the partitioning, so the grouping shuffles again.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
trips = spark.read.parquet("data/trips")
double = F.udf(lambda n: 2 * n, "int")
print(len(trips.repartition("city").withColumn("twice", double("minutes")).groupBy("city").agg(F.max("twice")).collect()))
