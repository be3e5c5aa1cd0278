from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sql("select 1 as i, 2L as l, 1.5f as f, 1.25 as d, date'2024-03-14' as day, 'a' as s, named_struct('a', 1, 'b', 'x') as box, array(1, 2) as list").write.parquet("out")
for schema in ["i long", "i double", "i short", "i decimal(12,2)", "i float", "i string", "l int", "l double", "f double", "d decimal(10,4)", "d decimal(3,1)", "day timestamp_ntz", "day timestamp", "day string", "s binary", "s int", "box struct<B:string,c:int>", "list array<long>"]:
    try:
        print(schema, spark.read.schema(schema).parquet("out").collect())
    except Exception as e:
        print(schema, "PARQUET_COLUMN_DATA_TYPE_MISMATCH" in str(e))
