# metrics: exact
# A single partition serves any grouping, window, sort or join with another.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
ids = spark.range(0, 1000, 1, 1)
print(len(ids.groupBy(F.col("id") % 7).count().orderBy("count").collect()))
print(ids.join(spark.range(500, 1000, 1, 1), "id").count())
print(spark.range(0, 1000, 1, 4).groupBy("id").count().agg(F.max("count")).collect())
print(spark.range(0, 1000, 1, 4).orderBy("id").collect()[0])
print(orders.repartition(1).groupBy("qty").count().count())
print(spark.range(0, 100, 1, 4).join(spark.range(0, 100, 1, 4), "id").count())
