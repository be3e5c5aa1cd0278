from pathlib import Path

from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
Path("in.txt").write_bytes(b"".join(b"line %d" % n + [b"\n", b"\r\n", b"\r"][n % 3] for n in range(40)) + b"\n\nlast")
Path("custom.txt").write_text("<>".join(f"item {n}" for n in range(30)))
Path("in.csv").write_text("id,square\n" + "".join(f"{n},{n * n}\n" for n in range(50)))
for size in [7, 16, 61]:
    spark.conf.set("spark.sql.files.maxPartitionBytes", size)
    print([tuple(row) for row in spark.read.text("in.txt").select(F.spark_partition_id(), "value").collect()])
    print(sorted(row.value for row in spark.read.text("custom.txt", lineSep="<>").collect()))
    print(spark.read.csv("in.csv", header=True, inferSchema=True).agg(F.count("*"), F.sum("square")).first())
