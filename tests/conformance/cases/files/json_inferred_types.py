from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("in.json").write_text(
    '{"big": 123456789012345678901, "mix": [1, "a"], "deep": [[1], [2.5]], "rows": [{"a": 1}, {"b": null}], "none": {}, "blank": "", "shape": {"a": 1}, "Z": 1.10, "ts": "2024-03-14T08:00:00Z", "e": []}\n'
    '{"big": 1, "blank": 5, "shape": [1], "Z": 100, "ts": "2024-03-14", "flag": true, "nothing": null}\n'
)
for options in [{}, {"prefersDecimal": True, "inferTimestamp": True, "dropFieldIfAllNull": True}, {"primitivesAsString": True}]:
    df = spark.read.options(**options).json("in.json")
    print(df.dtypes)
    df.show(truncate=False)
Path("cases.json").write_text('{"id": 1}\n{"ID": 2}\n')
print(spark.read.json("cases.json", "id int").collect())
spark.read.json("cases.json")
