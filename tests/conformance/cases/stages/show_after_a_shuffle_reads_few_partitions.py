# metrics: exact
# The map stage runs whole, and then only as many reducers as the rows need.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "12")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
print(len(orders.groupBy("channel").count().take(3)))
print(len(orders.groupBy("product_id").count().take(5)))
print(len(orders.join(customers, "customer_id").take(5)))
print(len(orders.repartition(5).take(2)))
orders.groupBy("channel").count().orderBy("channel").show()
