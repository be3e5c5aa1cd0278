# metrics: exact
# A self join runs its map stage once, and a subquery is planned adaptively too.
from pyspark.sql import SparkSession, functions as F

spark = (
    SparkSession.builder.config("spark.shuffle.compress", "false")
    .config("spark.sql.shuffle.partitions", "12")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
    .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "8k")
    .getOrCreate()
)
orders = spark.read.parquet("data/orders")
trips = spark.read.parquet("data/trips")
rides = trips.select("started_at", "trip_id")
print(rides.alias("a").join(rides.alias("b"), "started_at").filter("a.trip_id < b.trip_id").count())
orders.createTempView("o")
print(spark.sql("select count(*) from o where qty > (select max(n) / 9000 from (select count(*) n from o group by qty))").collect())
print(orders.groupBy("channel").agg(F.countDistinct("customer_id").alias("n")).agg(F.sum("n")).collect())
