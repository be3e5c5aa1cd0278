import os
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
os.mkdir("in")
Path("in/a.csv").write_text("id,name\n1,a long name makes this the largest file\nid,name\n")
Path("in/b.csv").write_text("\n  \nname,id\nb,2\n")
Path("in/c.csv").write_text("id,name\n")
Path("in/d.csv").write_text("")
Path("in/_notes.csv").write_text("x\n")
Path("in/.hidden.csv").write_text("x\n")
df = spark.read.csv("in", header=True)
df.show(truncate=False)
print(df.count(), len(df.inputFiles()), spark.read.csv("in/a.csv", header=True, inferSchema=True).dtypes)
print(spark.read.csv("in/c.csv", header=True, inferSchema=True).dtypes, spark.read.csv("in/d.csv").dtypes)
print(spark.read.csv("in/a.csv", "ID string, name string", header=True, enforceSchema=False).count())
spark.read.csv("in", header=True, enforceSchema=False).collect()
