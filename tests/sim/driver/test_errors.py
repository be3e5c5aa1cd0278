import pytest


def test_a_traceback_has_only_the_programs_frames_and_names_the_line_that_built_the_expression(firedrill):
    run = firedrill.submit("""
        number = F.col("text").cast("int")
        def total(frame):
            return frame.agg(F.sum(number)).collect()
        total(spark.createDataFrame([("x",)], ["text"]))
    """)
    assert run.returncode == 1
    frames = [line.split(", ", 1)[1] for line in run.stderr.splitlines() if line.startswith("  File")]
    assert frames == ["line 5, in <module>", "line 4, in total"]
    assert "captured.NumberFormatException: [CAST_INVALID_INPUT]" in run.stderr
    assert f'== DataFrame ==\n"cast" was called from\n{firedrill.folder}/program.py:2\n' in run.stderr


def test_an_error_can_be_asked_for_its_parts(firedrill):
    assert (
        firedrill.prints("""
        from pyspark.errors import ArithmeticException
        try:
            spark.range(1).select(F.lit(1) / F.col("id")).collect()
        except ArithmeticException as e:
            print(e.getCondition(), e.getSqlState(), e.getQueryContext()[0].fragment())
    """)
        == "DIVIDE_BY_ZERO 22012 __truediv__\n"
    )


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("df.withColumn('x', 1)", "PySparkTypeError: [NOT_COLUMN]"),
        ("df.filter(True)", "PySparkTypeError: [NOT_COLUMN_OR_STR]"),
        ("df.filter(df.id > 1 and df.id < 3)", "PySparkValueError: [CANNOT_CONVERT_COLUMN_INTO_BOOL]"),
        ("df.idd", "PySparkAttributeError: [ATTRIBUTE_NOT_SUPPORTED]"),
        ("df['idd']", "AnalysisException: [UNRESOLVED_COLUMN.WITH_SUGGESTION]"),
        ("F.upper()", "TypeError: upper() missing 1 required positional argument: 'col'"),
        ("df.rdd.reduceByKey(max)", "does not support RDD.reduceByKey."),
        ("df.withWatermark('id', '1 hour')", "does not support DataFrame.withWatermark."),
        ("from pyspark.ml.feature import Tokenizer", "does not support pyspark.ml."),
        (
            "import threading; threading.Thread(target=print).start()",
            "does not support threads in the driver.",
        ),
        ("F.udf(lambda x: spark.range(x).count())('id')", "[CONTEXT_ONLY_VALID_ON_DRIVER]"),
        (
            "df.select(sum([df.id] * 5000, df.id))",
            "its limit of 1,000 levels of nesting in an expression",
        ),
        ("spark.stop(); df.count()", "Cannot call methods on a stopped SparkContext"),
    ],
)
def test_a_mistake_fails_on_its_own_line(firedrill, call, expected):
    run = firedrill.submit(f"df = spark.range(3)\n{call}\nprint('went on')")
    assert (run.returncode, run.stdout) == (1, "")
    assert 'program.py", line 3' in run.stderr
    assert expected in run.stderr


def test_a_syntax_error_names_its_line(firedrill):
    run = firedrill.submit("print('a')\nprint('b'")
    assert (run.returncode, run.stdout) == (1, "")
    assert "line 3" in run.stderr and "SyntaxError" in run.stderr


def test_a_scenarios_traceback_names_no_folder_of_the_host(scenario):
    files = {"src/loader.py": "import json\ndef load():\n    return json.loads('x')"}
    failing = scenario("python_path: [src]\nprogram: |\n  import loader\n  loader.load()\n", files)
    traceback = failing.run().stdout
    assert 'File "loader.py", line 3, in load' in traceback
    assert 'File "/' not in traceback
