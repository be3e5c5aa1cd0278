"""What one row of constants cannot show: functions over many rows, with NULLs and with varying patterns."""


def test_a_long_in_list_finds_each_member(firedrill):
    body = """
member = F.col("id").isin(list(range(0, 30_000, 7)))
print(spark.range(50_000).filter(member).count())
print(spark.range(10).select(F.col("id").isin(1, 2, 3, 4, 5, None).alias("m")).filter("m IS NULL").count())
"""
    assert firedrill.prints(body).splitlines() == [str(len(range(0, 30_000, 7))), "5"]


def test_each_row_may_have_its_own_pattern(firedrill):
    body = """
rows = spark.createDataFrame([("ab", "^a"), ("ab", "^b"), (None, "("), ("ba", "^b")], "s string, p string")
print([row[0] for row in rows.coalesce(1).select(F.rlike("s", "p")).collect()])
"""
    assert firedrill.prints(body).splitlines() == ["[True, False, None, True]"]


def test_try_functions_null_only_the_bad_rows(firedrill):
    body = """
times = spark.range(10, 16).selectExpr("month(try_make_timestamp(2020, int(id), 1, 0, 0, 0))")
print([row[0] for row in times.collect()])
"""
    assert firedrill.prints(body).splitlines() == ["[10, 11, 12, None, None, None]"]


def test_an_error_in_an_implicit_cast_names_the_call(firedrill):
    run = firedrill.submit('spark.createDataFrame([("x",)], "s string").select(F.col("s") + 1).show()')
    assert "[CAST_INVALID_INPUT]" in run.stderr
    assert '== DataFrame ==\n"__add__" was called from' in run.stderr
