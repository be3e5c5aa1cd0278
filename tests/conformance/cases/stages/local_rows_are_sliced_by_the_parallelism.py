# metrics: exact
# Rows from the driver are no input records, and their size is unknown, so they are not broadcast.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .config("spark.sql.autoBroadcastJoinThreshold", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
tiers = spark.createDataFrame([(n, f"tier{n % 3}") for n in range(10)], "qty int, tier string")
print(sorted(orders.join(tiers, "qty").groupBy("tier").count().collect()))
print(spark.sql("select k, count(*) from values (1), (2), (1), (3), (1) t(k) group by k order by k limit 5").collect())
