from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(0, 5, 1, 1).write.parquet("out")
Path("out/zz.parquet").write_text("this is not a Parquet file")
table = spark.read.parquet("out")
try:
    table.count()
except Exception as e:
    print("FAILED_READ_FILE.NO_HINT" in str(e))
print(spark.read.option("ignoreCorruptFiles", True).option("mergeSchema", True).parquet("out").count())
spark.conf.set("spark.sql.files.ignoreCorruptFiles", True)
print(spark.read.parquet("out").count())
spark.conf.unset("spark.sql.files.ignoreCorruptFiles")
spark.read.parquet("out/zz.parquet")
