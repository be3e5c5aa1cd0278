from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("pipes.csv").write_text('a||b\n1|2||"3||4"\n||\n')
print(spark.read.csv("pipes.csv", sep="||").collect())
Path("tabs.csv").write_text("a\t b\n\t\nc\t\n")
print(spark.read.csv("tabs.csv", sep="\\t", ignoreLeadingWhiteSpace=True).collect())
Path("mac.csv").write_bytes(b"1,2\r3,4\r\n5,6\n")
print(spark.read.csv("mac.csv").collect())
Path("one_line.csv").write_text("1,2;3,4;5,6\n")
print(spark.read.csv("one_line.csv", lineSep=";").collect())
Path("excel.csv").write_bytes(b'\xef\xbb\xbfid,note\r\n1,"two\r\nlines"\r\n\r\n#2,x\r\n3,\'a,b\'\r\n')
print(ascii(spark.read.csv("excel.csv", header=True, multiLine=True).collect()))
print(spark.read.csv("excel.csv", header=True, quote="'", comment="#").collect())
Path("latin.csv").write_bytes("São,Zürich\n".encode("latin-1"))
print(ascii(spark.read.csv("latin.csv").collect()))
Path("wide.csv").write_bytes("id,city\n1,東京\n".encode("utf-16"))
print(spark.read.csv("wide.csv", header=True, multiLine=True, encoding="UTF-16").collect())
spark.read.csv("latin.csv", encoding="windows-1252")
