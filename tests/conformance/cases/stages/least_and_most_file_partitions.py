# metrics: exact
# minPartitionNum lowers the split size, and maxPartitionNum packs the splits again.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
spark.conf.set("spark.sql.files.openCostInBytes", "1k")
spark.conf.set("spark.sql.files.minPartitionNum", "9")
print(orders.agg(F.sum("qty")).collect())
spark.conf.set("spark.sql.files.maxPartitionNum", "3")
print(orders.agg(F.max("qty")).collect())
