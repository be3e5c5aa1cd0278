"""The program that docstrings.py submits. It reads docstrings.json and writes results.jsonl."""

import doctest
import json
import os
import sys
import time
from pathlib import Path

import pyspark.sql
from pyspark.sql import SparkSession, functions, types


class Runner(doctest.DocTestRunner):
    def __init__(self):
        super().__init__(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        self.faults = []

    def report_failure(self, out, test, example, got):
        self.faults.append(f">>> {example.source}Expected:\n{example.want}Got:\n{got}")

    def report_unexpected_exception(self, out, test, example, exc_info):
        self.faults.append(f">>> {example.source}Raised {exc_info[0].__name__}: {exc_info[1]}\n")


def names_in_scope(name, spark):
    """An example may use whatever the module that it documents has."""
    modules = [types, pyspark.sql, functions] if name.startswith("functions.") else [types, pyspark.sql]
    names = {key: getattr(module, key) for module in modules for key in module.__all__}
    return names | {
        "spark": spark,
        "sc": spark.sparkContext,
        "sys": sys,
        "StorageLevel": pyspark.StorageLevel,
        "__file__": __file__,
        "__name__": "__main__",
    }


def faults_of(name, text):
    with SparkSession.builder.getOrCreate() as spark:
        runner = Runner()
        runner.run(doctest.DocTestParser().get_doctest(text, names_in_scope(name, spark), name, None, 0))
    os.environ["TZ"] = "UTC"  # Some examples move to another zone.
    time.tzset()
    return runner.faults


with open("results.jsonl", "w") as results:
    for name, text in json.loads(Path("docstrings.json").read_text()).items():
        print(json.dumps([name, faults_of(name, text)]), file=results, flush=True)
