import random
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
random.seed(1)
lines = ["".join(random.choices('aab,,"""\\ ', k=random.randint(1, 9))) for _ in range(120)]
Path("in.csv").write_text("".join(line + "\n" for line in lines if '"\\' not in line))
for options in [{}, {"escape": '"'}, {"ignoreLeadingWhiteSpace": True, "ignoreTrailingWhiteSpace": True}, {"nullValue": "a", "emptyValue": "E"}, {"quote": ""}]:
    print([tuple(row) for row in spark.read.options(**options).csv("in.csv", "a string, b string, c string").collect()])
