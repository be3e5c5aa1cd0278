# metrics: exact
# NOT IN must know whether the other side holds a NULL, so that side is always broadcast.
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
orders.createTempView("o")
customers.createTempView("c")
print(spark.sql("select count(*) from o where customer_id not in (select customer_id from c where vip)").collect())
print(spark.sql("select count(*) from o where customer_id in (select customer_id from c where vip)").collect())
