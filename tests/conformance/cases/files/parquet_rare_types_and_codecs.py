from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
df = spark.sql("select null as nothing, interval 14 months as ym, interval '1 02' day to hour as dt, timestamp_ntz'2024-01-02 03:04:05' as ntz, 1Y as tiny, map(1, array(named_struct('a', 1.5))) as deep, 'x' as `odd name,;{}`")
for codec in ["none", "gzip", "zstd", "lz4"]:
    df.withMetadata("tiny", {"comment": "small"}).write.parquet(codec, compression=codec)
    print([part.suffixes for part in Path(codec).glob("part-*")], spark.read.parquet(codec).count())
back = spark.read.parquet("zstd")
print(back.dtypes, back.schema["tiny"].metadata)
back.show(truncate=False)
df.write.parquet("unknown", compression="zip")
