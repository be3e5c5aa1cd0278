# metrics: exact
# The streamed side is read once to find the broadcast rows that match, which the driver then hands out.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
bands = spark.range(0, 30, 3, 1).select(F.col("id").alias("low"))
within = (F.col("qty") >= F.col("low")) & (F.col("qty") < F.col("low") + 2)
print(F.broadcast(bands).join(orders, within, "left_anti").count())
print(F.broadcast(bands).join(orders, within, "left_semi").count())
