# metrics: records
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for part in range(3):
    rows = spark.range(part * 1000, part * 1000 + 500 + part * 100, 1, 1)
    rows.selectExpr("id", f"concat('k', id % 2 * 2 + {part}) as kind", f"if({part} = 1, null, id) as sparse").write.parquet(f"t/{part}")
spark.conf.set("spark.sql.files.minPartitionNum", 1)
table = spark.read.parquet("t/*")
for condition in ["id < 10", "kind = 'k1'", "kind in ('k3', 'k9')", "sparse is null", "sparse > 0", "not (id < 2000)", "id < 5 or id > 2100", "kind like 'k4%'"]:
    print(condition, len(table.filter(condition).collect()))
