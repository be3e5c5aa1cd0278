"""Tasks with more rows than a window takes at once, against the definitions written out in Python."""

PROGRAM = """
    from itertools import accumulate, groupby
    from pyspark.sql import Window

    rows = spark.range(0, 90_000, 1, 2).selectExpr(
        "id", "if(id % 3 = 0, 0, pmod(hash(id), 4000)) AS key", "nullif(pmod(hash(id, 1), 50), 7) AS value"
    )
    ordered = Window.partitionBy("key").orderBy("id")
    near = ordered.rowsBetween(-9, 2)
    found = rows.repartition(1).select(
        "key", "id", "value", F.row_number().over(ordered), F.count("value").over(ordered),
        F.sum("value").over(near), F.max("value").over(near), F.avg("value").over(near),
    )
    found = sorted(map(tuple, found.collect()))
    for key, partition in groupby(found, lambda row: row[0]):
        partition = list(partition)
        values = [row[2] for row in partition]
        counts = list(accumulate(int(value is not None) for value in values))
        for at, row in enumerate(partition):
            frame = [value for value in values[max(0, at - 9) : at + 3] if value is not None]
            totals = (sum(frame), max(frame), sum(frame) / len(frame)) if frame else (None, None, None)
            assert row[3:] == (at + 1, counts[at], *totals), row
    firsts = rows.repartition(1).withColumn("n", F.row_number().over(ordered)).where("n <= 2")
    assert sorted(row.id for row in firsts.collect()) == sorted(row[1] for row in found if row[3] <= 2)
    print(len(found))
"""


def test_partitions_stay_whole_and_frames_slide(firedrill):
    assert firedrill.prints(PROGRAM) == "90000\n"
