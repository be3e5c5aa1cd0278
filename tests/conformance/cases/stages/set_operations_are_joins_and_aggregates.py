# metrics: exact
# INTERSECT and EXCEPT are semi and anti joins under a distinct; their ALL forms count copies.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
buyers = orders.select("customer_id")
vips = customers.filter("vip").select("customer_id")
print(buyers.intersect(vips).count(), vips.subtract(buyers).count(), buyers.exceptAll(vips).count())
print(buyers.union(vips).distinct().count())
