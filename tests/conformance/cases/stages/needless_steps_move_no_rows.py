# metrics: exact
# A sort under an aggregate or join, a repeated repartition and a repeated distinct cost nothing.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
print(len(orders.orderBy("amount").groupBy("channel").count().collect()))
print(orders.repartition(3).repartition(5, "qty").agg(F.sum("qty")).collect())
print(orders.repartition(7).coalesce(2).agg(F.sum("qty")).collect())
print(orders.select("qty").distinct().distinct().count())
print(orders.groupBy("qty").count().distinct().agg(F.max("count")).collect())
print(orders.join(customers, "customer_id", "left").select("channel").distinct().count())
print(orders.join(customers.groupBy("customer_id").count(), "customer_id", "left").agg(F.sum("qty")).collect())
print(len(orders.groupBy("channel").count().filter(F.col("channel") == "web").collect()))
