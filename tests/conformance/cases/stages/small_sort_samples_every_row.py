# metrics: exact
# With few rows the sample is the whole input, and the range bounds follow from it alone.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.shuffle.partitions", "6")
    .getOrCreate()
)
products = spark.read.parquet("data/products")
print(products.orderBy("price", "product_id").collect()[0]["product_id"])
print(products.repartitionByRange(3, "category").groupBy("category").count().agg(F.max("count")).collect())
spark.range(0, 600, 1, 3).orderBy(F.desc("id")).write.parquet("sorted")
print(products.orderBy("price").count())
