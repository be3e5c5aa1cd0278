from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
df = spark.sql(r"""select 'a"\\\n\u0001é' as s, double('nan') as x, 1e10f as f, X'4142' as raw, timestamp'2024-03-14 08:00:00.123456' as ts, timestamp_ntz'2024-03-14 08:00:00' as ntz, interval 1 day as span, map(1, null) as m, array(null, named_struct('a', cast(null as int))) as list, null as nothing""")
for index, options in enumerate([{}, {"ignoreNullFields": False, "timestampFormat": "HH:mm", "timeZone": "+02:00", "lineSep": "|"}]):
    df.write.options(**options).json(f"out{index}")
    print([part.read_text(encoding="utf-8") for part in Path(f"out{index}").glob("part-*.json")])
