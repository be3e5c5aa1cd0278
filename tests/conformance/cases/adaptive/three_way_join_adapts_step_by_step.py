# metrics: exact
# The second join is switched to a broadcast while the first stays a sort-merge join.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "10")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .config("spark.sql.adaptive.autoBroadcastJoinThreshold", "16k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
customers = spark.read.parquet("data/customers")
products = spark.read.parquet("data/products")
sales = orders.join(customers, "customer_id").join(products.select("product_id", "category"), "product_id")
print(len(sales.groupBy("country", "category").agg(F.sum("qty")).collect()))
