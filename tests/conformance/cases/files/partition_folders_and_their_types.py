from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
def table(name, *folders):
    for folder in folders:
        Path(name, folder).mkdir(parents=True)
        Path(name, folder, "f.json").write_text('{"n": 1, "z": 2}\n')
    return name


for index, values in enumerate([["007", "8"], ["1", "3000000000"], ["1", "1.5"], ["3000000000", "1.5"], ["2024-03-14", "2024-03-14 01%3A02%3A03"], ["2024-03-14", "x"], ["true"], ["2024-03"], ["__HIVE_DEFAULT_PARTITION__"], ["1", "123456789012345678901"]]):
    df = spark.read.json(table(f"t{index}", *[f"k={value}" for value in values]))
    print(df.dtypes[-1], sorted(str(row.k) for row in df.collect()))
print(sorted(spark.read.schema("k string, n int").json("t0").collect()))
print(spark.read.json(table("twice", "n=5")).collect())
spark.read.json(table("deep", "a=1/b=x", "a=2/b=y") + "/a=*")
