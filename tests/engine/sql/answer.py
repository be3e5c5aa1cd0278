"""A PySpark program that answers the statements of .test files. It runs on Spark and on firedrill alike."""

import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession


def error_line(error):
    condition = re.search(r"\[([A-Z][A-Z_0-9.]+)\]", str(error))
    kind = "Py4JJavaError" if type(error).__name__ == "UnknownException" else type(error).__name__
    return f"! {kind} {condition.group(1) if condition else ''}".rstrip()


def answer(spark, statement):
    try:
        frame = spark.sql(statement)
        if not frame.columns:
            return []
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            frame.show(10_000, truncate=False)
    except Exception as error:
        return [error_line(error)]
    schema = " | ".join(
        f"{f.name} {f.dataType.simpleString()}{'?' * f.nullable}" for f in frame.schema.fields
    )
    lines = shown.getvalue().rstrip("\n").split("\n")[3:-1]
    rows = [re.sub(r" *\|", " | ", line[1:-1]).strip() or "(empty)" for line in lines]
    return [schema, *(rows if "ORDER BY" in statement.upper() else sorted(rows))]


def answered(spark, text):
    blocks = []
    for block in text.strip().split("\n\n"):
        statement = block.split("\n----")[0].strip()
        lines = answer(spark, statement)
        blocks.append("\n".join([statement, "----", *lines]) if lines else statement)
    return "\n\n".join(blocks) + "\n"


def record(files):
    """Rewrites the files. Each gets a session of its own."""
    for file in map(Path, files):
        with tempfile.TemporaryDirectory() as warehouse:
            builder = SparkSession.builder.master("local[2]").config("spark.sql.warehouse.dir", warehouse)
            spark = (
                builder.config("spark.ui.enabled", False)
                .config("spark.sql.session.timeZone", "UTC")
                .getOrCreate()
            )
            spark.sparkContext.setLogLevel("OFF")
            file.write_text(answered(spark, file.read_text(encoding="utf-8")), encoding="utf-8")
            spark.stop()


if sys.argv[1] == "record":
    record(sys.argv[2:])
else:
    print(answered(SparkSession.builder.getOrCreate(), Path(sys.argv[1]).read_text(encoding="utf-8")), end="")
