# metrics: exact
# A full outer join needs both sides empty to vanish; a scan with no files has no stage at all.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "8")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
stock = spark.read.parquet("data/stock")
nobody = customers.filter(F.length("name") > 99)
print(orders.join(nobody, "customer_id", "full").agg(F.count("*"), F.count("name")).collect())
print(nobody.join(orders, "customer_id", "right").agg(F.count("*"), F.count("name")).collect())
print(stock.filter(F.col("day") > "2030-01-01").groupBy("sku").count().collect())
print(stock.filter(F.col("day") > "2030-01-01").count())
print(nobody.groupBy("country").count().count())
print(orders.join(F.broadcast(nobody), "customer_id", "left").agg(F.count("name")).collect())
