def test_importing_every_function_shadows_only_what_pyspark_does(firedrill):
    assert (
        firedrill.prints("""
        from pyspark.sql.functions import *
        print(spark.range(3).agg(max("id")).first()[0], len("ab"), int("1"), list(map(str, [1])), chr(65))
    """)
        == "2 2 1 ['1'] A\n"
    )


def test_sql_takes_frames_columns_and_text_as_values(firedrill):
    assert (
        firedrill.prints(r"""
        df = spark.range(5)
        query = "SELECT {text} FROM {df} WHERE {id} = :n"
        print(spark.sql(query, {"n": 3}, df=df, id=df.id, text="it's \\").first()[0], end=" ")
        print(spark.catalog.listTables())
    """)
        == "it's \\ []\n"
    )


def test_a_subquery_can_use_the_query_around_it(firedrill):
    assert (
        firedrill.prints("""
        even = spark.createDataFrame([(0,), (2,)], ["n"]).where(F.col("n") == F.col("id").outer())
        print(sorted(row.id for row in spark.range(4).where(even.exists()).collect()))
    """)
        == "[0, 2]\n"
    )


def test_missing_values_in_columns_that_share_a_name(firedrill):
    assert (
        firedrill.prints("""
        df = spark.createDataFrame([(None, float("nan")), (1, 2.0)], ["a", "a"])
        print(df.fillna(7).collect(), df.dropna().collect())
    """)
        == "[Row(a=7, a=7.0), Row(a=1, a=2.0)] [Row(a=1, a=2.0)]\n"
    )


def test_the_catalog_describes_tables(firedrill):
    assert (
        firedrill.prints("""
        spark.range(2).withColumn("p", F.lit(1)).write.partitionBy("p").saveAsTable("t")
        catalog = spark.catalog
        catalog.cacheTable("t")
        print(catalog.getTable("t").tableType, catalog.isCached("t"), catalog.databaseExists("other"))
        print([(column.name, column.isPartition) for column in catalog.listColumns("t")])
    """)
        == "MANAGED True False\n[('id', False), ('p', True)]\n"
    )


def test_frames_can_be_compared_in_tests(firedrill):
    run = firedrill.submit("""
        from pyspark.testing import assertDataFrameEqual
        def frame(*values):
            return spark.createDataFrame(values, "double")
        assertDataFrameEqual(frame(1.0, 2.0), frame(2.0, 1.0000001))
        assertDataFrameEqual(frame(1.0, 2.0), frame(1.0, 3.0))
    """)
    assert "line 6" in run.stderr and "[DIFFERENT_ROWS]" in run.stderr


def test_a_scenarios_program_is_given_a_notebooks_names_and_nothing_of_the_host(scenario):
    assert (
        scenario("""
        program: |
          import os
          spark.range(1).write.parquet("s3://b/t/")
          print([entry.name for entry in dbutils.fs.ls("s3://b")], dbutils.fs.rm("s3://b/t", True))
          display(spark.range(1).select(F.lit("x").alias("a")))
          print(os.getcwd(), "PATH" in os.environ)
    """).output()
        == "['t/'] True\n+---+\n|a  |\n+---+\n|x  |\n+---+\n\n/ False\n"
    )


def test_an_rdd_of_strings_is_read_as_json_or_csv(firedrill):
    assert (
        firedrill.prints(r"""
        strings = spark.sparkContext.parallelize
        print(spark.read.json(strings(['{"a":\n1}', '{"b": "x"}'])).collect())
        print(spark.read.csv(strings(["n,s", "1,x"]), header=True, inferSchema=True).collect())
    """)
        == "[Row(a=1, b=None), Row(a=None, b='x')]\n[Row(n=1, s='x')]\n"
    )


def test_nan_from_pandas_is_null_only_through_arrow(firedrill):
    assert (
        firedrill.prints("""
        import pandas
        for setting in (False, True):
            spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", setting)
            print(spark.createDataFrame(pandas.DataFrame({"x": [float("nan"), 1.0]})).first().x)
    """)
        == "nan\nNone\n"
    )
