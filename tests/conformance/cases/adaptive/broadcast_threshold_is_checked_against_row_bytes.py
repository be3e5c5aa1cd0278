# metrics: exact
# Runtime sizes are those of uncompressed rows, and an outer join can broadcast only its other side.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "12")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.autoBroadcastJoinThreshold", "80k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
slim = customers.select("customer_id", "vip")
print(orders.join(slim, "customer_id").agg(F.count("vip")).collect())
spark.conf.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "100k")
print(orders.join(slim, "customer_id", "left").agg(F.count("vip")).collect())
print(slim.join(orders, "customer_id", "left").agg(F.count("qty")).collect())
print(orders.join(slim.filter("vip"), "customer_id", "left_anti").agg(F.sum("qty")).collect())
print(len(orders.join(slim, "customer_id").groupBy("customer_id").agg(F.sum("qty")).collect()))
print(orders.join(slim.hint("merge"), "customer_id").agg(F.count("vip")).collect())
