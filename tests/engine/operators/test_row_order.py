"""Where a query asks for no order, rows still come as they do in Spark, whose output this is."""

PROGRAM = """
spark.conf.set("spark.sql.shuffle.partitions", 3)
def show(name, df):
    print(name, " ".join("/".join(map(str, row)) for row in df.collect()).replace("None", "-"))
a = spark.range(0, 10, 1, 2).selectExpr("id AS a", "nullif(id * 7 % 5, 2) AS k")
b = spark.range(0, 8, 1, 2).selectExpr("id AS b", "nullif(id % 4 * 2, 6) AS j")
spark.conf.set("spark.sql.adaptive.enabled", False)
show("grouped", a.groupBy("k").count())
show("grouped in one task", a.coalesce(1).groupBy("k").count())
show("collected", a.groupBy("k").agg(F.collect_list("a")))
show("many collected", spark.range(0, 200, 1, 1).groupBy(-F.col("id")).agg(F.collect_list("id")).limit(3))
show("ties", a.coalesce(1).sortWithinPartitions("k"))
show("descending ties", a.coalesce(1).sortWithinPartitions(F.desc("k")))
show("dealt", a.repartition(3).select("a", F.spark_partition_id()))
show("sampled", spark.range(0, 30, 1, 2).sample(0.3, 7))
show("resampled", spark.range(0, 12, 1, 2).sample(True, 1.5, 7))
for hint, kind in [("broadcast", "left"), ("shuffle_hash", "inner"),
                   ("shuffle_hash", "full"), ("merge", "right"), ("merge", "full")]:
    show(f"{hint} {kind}", a.join(b.hint(hint), F.expr("k = j"), kind).select("a", "b"))
show("text keys", a.join(F.broadcast(b), F.expr("string(k) = string(j)")).select("a", "b"))
show("nested loop", a.join(F.broadcast(b), F.expr("k + 2 < j"), "left").select("a", "b"))
thirds = b.where("b % 3 = 0").hint("shuffle_replicate_nl")
show("cartesian", a.where("a % 3 = 0").crossJoin(thirds).select("a", "b"))
"""

SPARK_PRINTS = """\
grouped 3/2 -/2 0/2 4/2 1/2
grouped in one task 0/2 4/2 1/2 3/2 -/2
collected -/[1, 6] 3/[4, 9] 0/[0, 5] 4/[2, 7] 1/[3, 8]
many collected -199/[199] -198/[198] -197/[197]
ties 1/- 6/- 5/0 0/0 3/1 8/1 4/3 9/3 2/4 7/4
descending ties 2/4 7/4 4/3 9/3 3/1 8/1 5/0 0/0 1/- 6/-
dealt 3/0 4/0 6/0 0/1 1/1 7/1 8/1 2/2 5/2 9/2
sampled 0 6 8 11 13 17 22 25
resampled 0 0 2 2 3 4 4 4 4 5 5 6 6 6 7 7 8 9 9 9 9 10
broadcast left 0/4 0/0 1/- 2/6 2/2 3/- 4/- 5/4 5/0 6/- 7/6 7/2 8/- 9/-
shuffle_hash inner 0/4 0/0 5/4 5/0 2/6 2/2 7/6 7/2
shuffle_hash full 1/- 4/- 6/- 9/- -/7 -/3 0/4 0/0 5/4 5/0 2/6 2/2 3/- 7/6 7/2 8/- -/5 -/1
merge right -/3 -/7 0/0 5/0 0/4 5/4 -/1 -/5 2/2 7/2 2/6 7/6
merge full 1/- 6/- -/3 -/7 4/- 9/- 0/0 0/4 5/0 5/4 3/- 8/- -/1 -/5 2/2 2/6 7/2 7/6
text keys 0/4 0/0 2/6 2/2 5/4 5/0 7/6 7/2
nested loop 0/2 0/6 1/- 2/- 3/2 3/6 4/- 5/2 5/6 6/- 7/- 8/2 8/6 9/-
cartesian 0/0 0/3 3/0 3/3 0/6 3/6 6/0 6/3 9/0 9/3 6/6 9/6
"""


def test_unordered_results_come_in_sparks_order(firedrill):
    assert firedrill.prints(PROGRAM, "--master", "local[2]").splitlines() == SPARK_PRINTS.splitlines()
