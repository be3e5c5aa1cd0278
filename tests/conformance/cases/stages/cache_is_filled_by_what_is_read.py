# metrics: exact
# take() caches only the partitions that it reads; the cached size then decides the join; unpersist forgets.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
slim = orders.select("customer_id", "qty").cache()
print(slim.take(1))
print(slim.count())
vips = customers.filter("vip").select("customer_id").cache()
print(vips.count())
print(slim.join(vips, "customer_id").count())
slim.unpersist()
print(slim.count())
