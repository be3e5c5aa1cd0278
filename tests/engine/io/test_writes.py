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


def test_overwrite_may_read_what_it_replaces(firedrill):
    assert (
        firedrill.prints("""
        spark.range(5).write.parquet("out")
        spark.read.parquet("out").filter("id > 2").write.mode("overwrite").parquet("out")
        print(sorted(row.id for row in spark.read.parquet("out").collect()))
    """)
        == "[3, 4]\n"
    )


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
