from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("in.csv").write_text('1,1.005,TRUE,2024-03-14 10:00:00,2024-03-14,1.5\n 2,"1,000.5",t,2024-3-4,2024-03-14T01:02:03Z, 2.5 \n3.0,1e9,false,20240314,noon,-Inf\n300,,,,,1e400\n')
spark.read.csv("in.csv", "a tinyint, b decimal(6,2), c boolean, d date, e timestamp, f float, _corrupt_record string").show(truncate=False)
spark.read.csv("in.csv", "a string, b double, c string, d timestamp_ntz, e timestamp_ntz").show(truncate=False)
spark.read.option("timeZone", "Asia/Tokyo").csv("in.csv", "a binary, b string, c string, d timestamp").show(truncate=False)
spark.read.csv("in.csv", "a string, b string, c string, d date", dateFormat="yyyyMMdd").show()
spark.read.csv("in.csv", "a array<int>")
