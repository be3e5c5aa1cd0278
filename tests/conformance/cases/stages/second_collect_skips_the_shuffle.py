# metrics: exact
# A DataFrame keeps its plan, so collecting it again reads the same map output. A count is a new plan.
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
totals = orders.groupBy("channel").count()
print(len(totals.collect()), len(totals.collect()), totals.count())
