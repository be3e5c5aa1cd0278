"""Runs the workloads in a JSON file, each under the job description NAME#ROUND."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
folder, workloads, rounds = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), int(sys.argv[3])

for name in ("facts", "texts", "customers", "shops", "crumbs"):
    spark.read.parquet(f"{folder}/{name}").createTempView(name)
for name in ("facts", "texts"):
    for kind in ("csv", "json"):
        reader = spark.read.schema(spark.table(name).schema).format(kind)
        reader.load(f"{folder}/{name}_{kind}").createTempView(f"{name}_{kind}")

for turn in range(rounds):
    for name, workload in workloads.items():
        for key, value in workload["conf"].items():
            spark.conf.set(key, value)
        spark.sparkContext.setJobDescription(f"{name}#{turn}")
        spark.sql(workload["sql"]).write.format(workload["sink"]).mode("overwrite").save("out")
        for key in workload["conf"]:
            spark.conf.unset(key)
