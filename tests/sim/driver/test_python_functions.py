def test_a_udf_is_pickled_when_first_applied_and_loaded_afresh_for_each_task(firedrill):
    firedrill.write("tally.py", "import itertools\nnumbers = itertools.count()")
    assert (
        firedrill.prints("""
        import tally
        seen, offset = [], 10
        @F.udf("int")
        def count(n):
            seen.append(n)
            return offset + len(seen) + 100 * next(tally.numbers)
        offset = 20
        counted = spark.range(0, 4, 1, 2).select(count("id"))
        offset = 30
        print([row[0] for row in counted.collect()], seen)
    """)
        == "[21, 122, 21, 122] []\n"
    )
    assert not (firedrill.folder / "__pycache__").exists()


def test_a_failing_udf_shows_the_workers_traceback(firedrill):
    run = firedrill.submit("""
        def invert(n):
            return 1 / n
        spark.range(2).select(F.udf(invert)("id")).collect()
    """)
    assert "PythonException: \n  An exception was thrown from the Python worker." in run.stderr
    assert "line 3, in invert\n    return 1 / n" in run.stderr
    assert "ZeroDivisionError" in run.stderr and "_firedrill" not in run.stderr


def test_a_worker_that_dies_fails_the_job_and_not_the_next(firedrill):
    assert (
        firedrill.prints("""
        import os
        try:
            spark.range(1).select(F.udf(lambda n: os._exit(5))("id")).collect()
        except Exception as e:
            print("Python worker exited unexpectedly" in str(e))
        print(spark.range(1).select(F.udf(lambda n: n + 1)("id")).first()[0])
    """)
        == "True\n1\n"
    )


def test_values_of_every_type_survive_a_frame_and_a_udf(firedrill):
    assert (
        firedrill.prints("""
        import datetime as dt, decimal
        from pyspark.sql import Row
        values = (True, -5, 2.5, "é", b"\\0", decimal.Decimal("-1.25"), dt.date(1, 1, 1), dt.timedelta(-1, 5),
                  dt.datetime(1969, 12, 31, 23, 59, 59, 7), [[1, None], None, []], {"k": Row(a=None)})
        schema = ("a boolean, b tinyint, c float, d string, e binary, f decimal(30,2), g date, "
                  "h interval day to second, i timestamp, j array<array<int>>, k map<string,struct<a:int>>")
        rows = [values, (None,) * len(values)] * 5
        frame = spark.createDataFrame(rows, schema)
        echoed = frame.select([F.udf(lambda value: value, f.dataType)(f.name) for f in frame.schema])
        print(frame.collect() == rows, echoed.collect() == rows)
    """)
        == "True True\n"
    )


def test_a_result_of_the_wrong_type_is_null_or_text(firedrill):
    assert (
        firedrill.prints("""
        cases = [(True, "int"), (1, "double"), (2**40 + 1, "int"), (1e10, "string"), ([True, "a"], "string")]
        print(*spark.range(1).select([F.udf(lambda v=v: v, t)() for v, t in cases]).first())
    """)
        == "None None 1 1.0E10 [true, a]\n"
    )


def test_each_kind_of_pandas_function(firedrill):
    assert firedrill.prints("""
        from typing import Iterator
        import pandas as pd
        frame = spark.createDataFrame(pd.DataFrame({"k": ["a", "a", "b"], "v": [1, 2, 4]})).coalesce(1)
        @F.pandas_udf("long")
        def double(v: pd.Series) -> pd.Series:
            return v * 2
        @F.pandas_udf("string")
        def shout(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
            return (batch.str.upper() for batch in batches)
        @F.pandas_udf("double")
        def middle(v: pd.Series) -> float:
            return v.mean()
        def show(result):
            print(sorted(map(tuple, result.collect())))
        show(frame.select(shout("k"), double("v")))
        show(frame.groupBy("k").agg(middle("v")))
        def size(key, group):
            return pd.DataFrame([(key[0], len(group))])
        show(frame.groupBy("k").applyInPandas(size, "k string, n int"))
        show(frame.mapInPandas(lambda frames: (f[f.v > 1] for f in frames), frame.schema))
        print(frame.select(F.when(frame.v > 1, frame.v).alias("v")).toPandas().v.tolist())
    """).splitlines() == [
        "[('A', 2), ('A', 4), ('B', 8)]",
        "[('a', 1.5), ('b', 4.0)]",
        "[('a', 2), ('b', 1)]",
        "[('a', 2), ('b', 4)]",
        "[nan, 2.0, 4.0]",
    ]


def test_a_pandas_udf_that_would_lose_digits_fails(firedrill):
    run = firedrill.submit("spark.range(3).select(F.pandas_udf(lambda v: v / 2, 'long')('id')).collect()")
    assert "PythonException" in run.stderr and "0.5" in run.stderr


def test_rdd_bridges(firedrill):
    assert firedrill.prints(
        """
        sc = spark.sparkContext
        print(sc.parallelize(list(range(10))).glom().collect())
        names = sc.broadcast({0: "zero"})
        pairs = spark.range(3).rdd.map(lambda row: (row.id, names.value.get(row.id)))
        print(pairs.toDF(["n", "name"]).take(2), pairs.count(), pairs.keys().sum())
        print(sc.parallelize([2, 1, 0], 1).map(lambda n: 2 // n).take(2))
        print(sc.parallelize(["a b", "b"]).flatMap(str.split).zipWithIndex().collect())
        """,
        "--master",
        "local[4]",
    ).splitlines() == [
        "[[0, 1], [2, 3], [4, 5], [6, 7, 8, 9]]",
        "[Row(n=0, name='zero'), Row(n=1, name=None)] 3 3",
        "[1, 2]",
        "[('a', 0), ('b', 1), ('b', 2)]",
    ]


def test_a_udf_that_sleeps_makes_its_task_longer(firedrill):
    assert (
        firedrill.prints("""
        import time
        began = time.time()
        spark.range(0, 3, 1, 1).select(F.udf(lambda n: time.sleep(3600))("id")).collect()
        print(int(time.time() - began) // 3600)
    """)
        == "3\n"
    )


def test_a_udf_that_returns_a_numpy_number_fails_as_in_spark(firedrill):
    run = firedrill.submit("import numpy\nspark.range(1).select(F.udf(numpy.int64, 'long')('id')).collect()")
    assert "Py4JJavaError" in run.stderr and "PickleException" in run.stderr
