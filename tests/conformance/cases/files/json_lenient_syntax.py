from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
lines = ["{'a': 'single'}", '{a: "bare"}', '{"a": 007}', '{"a": NaN} trailing', '/* note */ {"a": "\\q"}', '{"a": "tab\there"}', '{"a": 1,}', '{"a": "\\ud83d\\ude00\\n"}', '{"a": 1, "a": {"b": [1.50, true]}}', "[]", '[{"a": 1}, {"a": 2}]', "", "null", "17", '{"a": "cut']
Path("in.json").write_text("\n".join(lines))
schema = "a string, _corrupt_record string"
print(ascii(spark.read.json("in.json", schema).collect()))
allowed = ["Comments", "UnquotedFieldNames", "NumericLeadingZeros", "BackslashEscapingAnyCharacter", "UnquotedControlChars"]
print(ascii(spark.read.options(**{"allow" + name: True for name in allowed}).json("in.json", schema, allowSingleQuotes=False).collect()))
spark.read.json("in.json")
