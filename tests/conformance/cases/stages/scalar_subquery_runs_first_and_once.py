# metrics: exact
# An uncorrelated subquery is a job of its own, whose value can then skip row groups.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
orders.createTempView("o")
print(spark.sql("select count(*) from o where order_id > (select max(order_id) - 100 from o)").collect())
print(spark.sql("select count(*) from o where qty > (select avg(qty) from o) and qty < 3 + (select avg(qty) from o)").collect())
