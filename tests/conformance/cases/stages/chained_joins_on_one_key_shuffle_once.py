# metrics: exact
# The first join leaves its rows partitioned for the second; a full outer join does not.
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
spend = orders.groupBy("customer_id").agg(F.max("qty").alias("most"))
print(orders.join(customers, "customer_id").join(spend, "customer_id").agg(F.sum("most"), F.count("name")).collect())
print(customers.join(spend, "customer_id", "full").groupBy("customer_id").agg(F.max("most")).agg(F.sum("max(most)")).collect())
print(spend.join(customers, "customer_id", "right").groupBy("customer_id").count().agg(F.max("count")).collect())
