from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
def written(df, **options):
    df.coalesce(1).write.mode("overwrite").options(**options).csv("out")
    [part] = Path("out").glob("part-*")
    print(part.suffix, part.read_bytes())


texts = spark.createDataFrame([("#a", "#b"), ("a\nb", "a\\b"), (None, None), ("", " "), ('a"b', "a\\,b")], "a string, `b,c` string")
written(texts, header=True)
written(texts, quoteAll=True, header=True, lineSep="\r\n")
written(texts, escapeQuotes=False, nullValue="N,", emptyValue="E", ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False)
written(texts.select("a"), sep="\t", extension="tsv")
written(texts.filter("a = 'none'"), header=True)
written(spark.sql("select 'São 東', X'4142', interval 1 day, 0.0000000000, true, timestamp_ntz'2024-01-02 03:04:05', 1e-5f"), encoding="ISO-8859-1")
written(spark.sql("select timestamp'2024-01-02 03:04:05.678901'"), timeZone="Asia/Kolkata")
written(spark.sql("select null as nothing"))
