"""Chains of withColumn take shortcuts through the analyzer, the optimizer and the evaluator."""

import re


def test_a_random_chain_gives_what_python_computes(firedrill):
    program = """
        import random

        for seed in range(40):
            draw = random.Random(seed)
            frame, row = spark.range(3, 4), {"id": 3}
            for step in range(25):
                source = draw.choice(["id", "id", draw.choice(list(row))])
                kind = draw.choice("aaaaaardf")
                if kind in "ar":
                    name = f"c{step}" if kind == "a" else draw.choice(list(row))
                    frame = frame.withColumn(name, frame[source] + step)
                    row[name] = row[source] + step
                elif kind == "f":
                    frame = frame.where(F.col(source) >= 0)
                elif source != "id":
                    frame = frame.drop(source)
                    del row[source]
            assert frame.columns == list(row), seed
            assert frame.collect()[0].asDict() == row, seed
            kept = draw.choice(list(row))
            assert frame.select(kept).collect()[0][0] == row[kept], seed
        print("agreed")
    """
    assert firedrill.prints(program) == "agreed\n"


def test_added_columns_share_a_projection_until_one_reads_another(firedrill):
    program = """
        frame = spark.range(1)
        for name, source in zip("abcdefg", ["id", "id", "id", "id", "b", "id", "id"]):
            frame = frame.withColumn(name, F.col(source) + 1)
        frame.explain()
    """
    projections = [line for line in firedrill.prints(program).splitlines() if "Project" in line]
    assert [re.findall(r"AS (\w)#", line) for line in projections] == [list("efg"), list("abcd")]
