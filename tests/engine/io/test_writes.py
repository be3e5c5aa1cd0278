"""A write either happens whole or leaves everything as it was."""

import pyarrow.parquet as pq
import pytest

FAILS_IN_THE_LAST_TASK = "spark.range(0, 8, 1, 4).selectExpr('id % 2 as k', '1 / (7 - id) as x')"


def files(folder):
    return {
        path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.name != "program.py"
    }


@pytest.mark.parametrize("kind", ["parquet", "csv", "json"])
@pytest.mark.parametrize("mode", ["append", "overwrite"])
def test_failed_write_changes_nothing(firedrill, kind, mode):
    firedrill.prints(
        f"spark.range(4).selectExpr('id % 2 as k', 'id as x').write.partitionBy('k').{kind}('out')"
    )
    before = files(firedrill.folder)
    for path in ["out", "new/deep"]:
        run = firedrill.submit(
            f"{FAILS_IN_THE_LAST_TASK}.write.mode('{mode}').partitionBy('k').{kind}('{path}')"
        )
        assert "DIVIDE_BY_ZERO" in run.stderr
        assert files(firedrill.folder) == before


def test_old_data_stays_if_a_new_file_cannot_be_put(firedrill):
    firedrill.prints("spark.range(3).write.parquet('out')")
    before = files(firedrill.folder)
    run = firedrill.submit("""
        df = spark.createDataFrame([("a", 1), ("z" * 300, 2)], "k string, n int")
        df.write.mode("overwrite").partitionBy("k").parquet("out")
    """)
    assert "File name too long" in run.stderr
    assert files(firedrill.folder) == before


def test_same_program_appends_twice(firedrill):
    program = "spark.range(5).write.mode('append').parquet('out'); print(spark.read.parquet('out').count())"
    assert [firedrill.prints(program) for _ in range(3)] == ["5\n", "10\n", "15\n"]


def test_an_overwrite_of_its_own_input_fails_where_spark_does_but_keeps_the_data(firedrill):
    """The outcomes are Spark 4.1's. It empties the target once AQE's stages have run."""
    assert firedrill.prints("""
        def attempt(name, write):
            spark.range(6).withColumn("p", F.col("id") % 2).write.partitionBy("p").parquet(name)
            try:
                write(spark.read.parquet(name).filter("id > 1"), name)
                outcome = "ok"
            except Exception as error:
                outcome = str(error).split("[")[1].split("]")[0]
            spark.catalog.clearCache()
            print(name, outcome, spark.read.parquet(name).count())

        def over(df, path):
            df.write.mode("overwrite").parquet(path)

        def insert(df, path):
            spark.sql(f"create table t (id long, p int) using parquet location '{os.path.abspath(path)}'")
            df.write.insertInto("t", overwrite=True)

        import os
        attempt("plain", over)
        attempt("shuffled", lambda df, path: over(df.repartition(2), path))
        attempt("broadcast", lambda df, path: over(spark.range(3).join(F.broadcast(df), "id"), path))
        attempt("lazy_cache", lambda df, path: over(df.cache(), path))
        attempt("full_cache", lambda df, path: (df.cache().count(), over(df, path)))
        attempt("inside", lambda df, path: over(df, path + "/p=0"))
        attempt("pruned", lambda df, path: over(df.where("p = 1").drop("p"), path + "/p=0"))
        attempt("dynamic", lambda df, path: df.write.option("partitionOverwriteMode", "dynamic")
                .parquet(path, "overwrite", "p"))
        attempt("table", insert)
        spark.conf.set("spark.sql.adaptive.enabled", "false")
        attempt("no_aqe", lambda df, path: over(df.repartition(2), path))
    """).splitlines() == [
        "plain FAILED_READ_FILE.FILE_NOT_EXIST 6",
        "shuffled ok 4",
        "broadcast ok 1",
        "lazy_cache FAILED_READ_FILE.FILE_NOT_EXIST 6",
        "full_cache ok 4",
        "inside FAILED_READ_FILE.FILE_NOT_EXIST 6",
        "pruned ok 5",
        "dynamic ok 4",
        "table UNSUPPORTED_OVERWRITE.TABLE 6",
        "no_aqe FAILED_READ_FILE.FILE_NOT_EXIST 6",
    ]


def test_partition_value_cannot_leave_the_table(firedrill):
    firedrill.prints("spark.sql(\"select '../../x' as k, 1 as n\").write.partitionBy('k').json('out')")
    assert sorted(path.name for path in (firedrill.folder / "out").iterdir()) == ["_SUCCESS", "k=..%2F..%2Fx"]


def test_other_tools_read_what_is_written(firedrill):
    firedrill.prints(
        "spark.sql(\"select 1 as n, map('a', array(1.5)) as m, date'2024-03-14' as d\").write.parquet('out')"
    )
    [part] = (firedrill.folder / "out").glob("part-*")
    [row] = pq.ParquetFile(part).read().to_pylist()
    assert (row["n"], str(row["m"][0][1][0]), row["d"].isoformat()) == (1, "1.5", "2024-03-14")


def totals_after_a_copy(scenario, kind):
    attempt = scenario(f"""
        scale: 1000
        data:
          s3://shop/orders/: {{rows: 200e6, files: 4, columns: {{id: {{sequence: 1}}}}}}
        program: |
          spark.read.parquet("s3://shop/orders/").write.{kind}("s3://out/copy/")
          print(spark.read.schema("id long").{kind}("s3://out/copy/").distinct().count())
    """).attempt()
    assert attempt["stdout"] == "200000\n"
    return [{name: value["total"] for name, value in stage["summary"].items()} for stage in attempt["stages"]]


@pytest.mark.parametrize("kind", ["parquet", "csv", "json"])
def test_written_rows_keep_their_weight(scenario, kind):
    write, read = [stage for stage in totals_after_a_copy(scenario, kind) if stage["input_records"]]
    assert write["output_records"] == read["input_records"] == 200_000_000
    assert read["input_bytes"] == pytest.approx(write["output_bytes"], rel=0.01)
    if kind == "parquet":
        assert read["shuffle_write_records"] == pytest.approx(200_000_000, rel=0.01)


def test_sql_overwrites_a_directory_that_it_does_not_read(firedrill):
    assert firedrill.prints("""
        spark.sql("insert overwrite directory 'out' using csv select * from range(9)")
        spark.sql("insert overwrite directory using csv options (path 'out', header true) select 7 as n")
        print(spark.read.csv("out", header=True).collect())
        for rest in ["using csv select * from csv.out", "using csv options (path 'x') select 1", "select 1"]:
            try:
                spark.sql("insert overwrite directory 'out' " + rest)
            except Exception as error:
                print(next(word for word in ["OVERWRITE.PATH", "not both", "Hive"] if word in str(error)))
    """).splitlines() == ["[Row(n='7')]", "OVERWRITE.PATH", "not both", "Hive"]
