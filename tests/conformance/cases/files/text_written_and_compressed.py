import gzip
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
df = spark.createDataFrame([("a", 1), (None, 1), ("b\tc", 2)], "line string, day int").coalesce(1)
df.write.partitionBy("day").text("plain", lineSep="|")
print(sorted((part.parent.name, part.suffix, part.read_text()) for part in Path("plain").glob("*/part-*")))
spark.read.text("plain", lineSep="|").orderBy("day", "value").show()
for codec in ["gzip", "bzip2", "deflate", "none"]:
    df.select("line").write.text(codec, compression=codec)
    print([part.suffixes for part in Path(codec).glob("part-*")], spark.read.text(codec).collect())
Path("two.gz").write_bytes(gzip.compress(b"1\n") + gzip.compress(b"2\n"))
Path("broken.gz").write_bytes(b"not gzip at all")
print(spark.read.option("ignoreCorruptFiles", True).text(["two.gz", "broken.gz"]).collect())
try:
    df.write.text("numbers")
except AnalysisException as e:
    print(e.getCondition())
spark.read.text("broken.gz").collect()
