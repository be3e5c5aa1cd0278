from pathlib import Path

import pytest

HERE = Path(__file__).parent


def test_dataframe_calls_get_sparks_answers(firedrill):
    run = firedrill("submit", HERE / "frames.py")
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines() == (HERE / "frames.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("steps", "step"),
    [
        (2990, 'withColumn("x", F.col("x") + 1)'),
        (
            2990,
            'withColumn("x", F.when(F.col("x") >= 0, F.col("x") + 1))',
        ),  # Inlined, it would double each step.
        (300, 'withColumn("x", F.col("x") + 1).filter("x > 0")'),
    ],
)
def test_a_long_chain_of_steps_runs(firedrill, steps, step):
    program = f"""
        df = spark.range(1).toDF("x")
        for _ in range({steps}):
            df = df.{step}
        print(df.first().x)
    """
    assert firedrill.prints(program) == f"{steps}\n"


def test_a_misspelled_column_gets_the_nearest_names_first(firedrill):
    run = firedrill.submit('spark.createDataFrame([], "city string, status string").select("staus")')
    assert "`staus` cannot be resolved. Did you mean one of the following? [`status`, `city`]." in run.stderr


def test_a_range_frame_may_reach_past_the_largest_decimal(firedrill):
    program = """
        window = "ORDER BY col1 RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING"
        query = f"SELECT count(*) OVER ({window}) FROM VALUES (9.5), (9.9)"
        print(sorted(row[0] for row in spark.sql(query).collect()))
    """
    assert firedrill.prints(program) == "[1, 2]\n"
