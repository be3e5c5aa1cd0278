from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
columns = {
    "grouped": ["1,234", "12"],
    "exponent": ["1e3", "2"],
    "huge": ["12345678901234567890123", "1"],
    "padded": [" 1", "2 "],
    "signed": ["+1", "-2"],
    "special": ["NaN", "Inf"],
    "lower": ["nan", "1.5"],
    "suffix": ["1d", "2f"],
    "day_then_time": ["2024-03-14", "2024-03-14 08:00"],
    "time_then_day": ["2024-03-14T08:00:00.5+02:00", "2024-03-14"],
    "short_day": ["2024-3-4", "2024-03-05"],
    "month": ["2024-03", "2024-04"],
    "slashes": ["03/14/2024", "03/15/2024"],
    "number_then_day": ["2024", "2024-03-14"],
    "day_then_number": ["2024-03-14", "2024"],
    "flag_and_number": ["true", "1"],
    "words": ["yes", "no"],
    "nulls": ["null", "1"],
    "point": [".5", "5."],
}
Path("in.csv").write_text("".join(";".join(row) + "\n" for row in [columns, *zip(*columns.values())]))
df = spark.read.csv("in.csv", sep=";", header=True, inferSchema=True)
print(df.dtypes)
df.show(vertical=True, truncate=False)
print(spark.read.option("preferDate", False).csv("in.csv", sep=";", header=True, inferSchema=True).dtypes)
print(spark.read.csv("in.csv", sep=";", header=True, inferSchema=True, dateFormat="MM/dd/yyyy").dtypes)
