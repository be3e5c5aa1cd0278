# metrics: exact
# A null-safe key is hashed as a default value and a flag.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
customers = spark.read.parquet("data/customers")
known = customers.select(F.col("country").alias("land"), "vip").distinct()
print(customers.join(known, F.col("country").eqNullSafe(F.col("land"))).count())
