from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sql("select 1 as id, named_struct('a', 1) as box").write.parquet("out/v=1")
spark.sql("select named_struct('b', 'x', 'a', 2) as box, 2 as ID").write.parquet("out/v=2")
spark.read.parquet("out").orderBy("v").show()
spark.read.parquet("out", mergeSchema=True).orderBy("v").show()
spark.sql("select 3L as id").write.parquet("out/v=3")
spark.read.parquet("out", mergeSchema=True)
