# metrics: exact
# With nothing configured, each small shuffle is read by one task.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
spark.conf.unset("spark.sql.shuffle.partitions")
print(orders.count(), orders.select("customer_id").distinct().count())
orders.groupBy("channel").agg(F.countDistinct("product_id").alias("n")).orderBy("channel").show()
print(len(orders.join(customers, "customer_id", "full").collect()))
print(len(orders.groupBy("qty").count().coalesce(2).collect()))
print(len(orders.groupBy("qty").count().take(2)))
orders.groupBy("ordered_on").count().write.parquet("daily")
