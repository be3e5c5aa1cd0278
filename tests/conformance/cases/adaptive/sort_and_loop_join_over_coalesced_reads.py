# metrics: exact
# A range shuffle is coalesced as any other. Under a nested-loop join the target is the minimum size.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "16")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
print(len(spark.range(0, 3000, 1, 4).select((F.col("id") * 7 % 3001).alias("k")).orderBy("k").collect()))
print(orders.groupBy("customer_id").count().join(spark.range(0, 3, 1, 1), F.col("count") > F.col("id")).count())
