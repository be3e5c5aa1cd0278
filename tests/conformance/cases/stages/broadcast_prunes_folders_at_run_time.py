# metrics: exact
# The keys of a filtered broadcast side choose which folders of the other side are read.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
stock = spark.read.parquet("data/stock")
days = spark.range(0, 6, 1, 1).select(F.date_add(F.lit("2024-03-01"), F.col("id").cast("int")).alias("day"), (F.col("id") % 3).alias("shift"))
print(stock.join(days.filter(F.col("shift") == 1), "day").count())
print(stock.join(days, "day").count())
