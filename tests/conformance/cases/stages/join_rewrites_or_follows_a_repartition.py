# metrics: exact
# A repartition under a join is replaced if it has too few partitions or keys, and else sets the count for both sides.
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
print(orders.repartition(3, "customer_id").join(customers, "customer_id").count())
print(orders.repartition(9, "customer_id").join(customers, "customer_id").count())
pairs = orders.select("customer_id", "qty").distinct()
print(orders.repartition("customer_id").join(pairs, ["qty", "customer_id"]).count())
