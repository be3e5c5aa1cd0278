# metrics: exact
# A condition that is no equality makes a nested loop over the broadcast side.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
bands = spark.range(0, 10, 3, 1).select(F.col("id").alias("low"))
within = (F.col("qty") >= F.col("low")) & (F.col("qty") < F.col("low") + 2)
print(orders.join(bands, within).count())
print(orders.join(bands, within, "left").agg(F.count("*"), F.count("low")).collect())
