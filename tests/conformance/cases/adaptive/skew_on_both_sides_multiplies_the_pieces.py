# metrics: exact
# Each piece of one side meets each piece of the other.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "12")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "3")
    .config("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "64k")
    .getOrCreate()
)
hot = spark.range(0, 24_000, 1, 6).select(F.when(F.col("id") % 2 == 0, 0).otherwise(F.col("id")).alias("k"), F.col("id").alias("v"))
warm = spark.range(0, 600, 1, 3).select(F.when(F.col("id") % 2 == 0, 0).otherwise(F.col("id")).alias("k"), F.repeat(F.col("id").cast("string"), 200).alias("w"))
print(hot.join(warm, "k").agg(F.max("v"), F.max(F.length("w"))).collect())
