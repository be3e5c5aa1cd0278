"""The expected plans are Spark's, without column numbers and plan ids."""

import re
import textwrap

SKEWED_JOIN = """
spark.conf.set("spark.sql.shuffle.partitions", 8)
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
spark.conf.set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "4k")
spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "4k")
hot = spark.range(0, 20000, 1, 4).select((F.col("id") * (F.col("id") % 20 == 0).cast("int")).alias("k"), "id")
joined = hot.join(spark.range(0, 50, 1, 2).toDF("k"), "k")
"""


def plan(firedrill, program):
    return re.sub(r"#\d+L?", "", firedrill.prints(program, "--master", "local[4]")).strip()


def test_the_final_plan_follows_a_collect(firedrill):
    shown = plan(
        firedrill,
        """
        counts = spark.range(100).select((F.col("id") % 3).alias("k")).groupBy("k").count()
        counts.collect()
        counts.explain()
        """,
    )
    expected = """
        == Physical Plan ==
        AdaptiveSparkPlan isFinalPlan=true
        +- == Final Plan ==
           ResultQueryStage 1
           +- *(2) HashAggregate(keys=[k], functions=[count(1)])
              +- AQEShuffleRead coalesced
                 +- ShuffleQueryStage 0
                    +- Exchange hashpartitioning(k, 200), ENSURE_REQUIREMENTS
                       +- *(1) HashAggregate(keys=[k], functions=[partial_count(1)])
                          +- *(1) Project [(id % 3) AS k]
                             +- *(1) Range (0, 100, step=1, splits=4)
        +- == Initial Plan ==
           HashAggregate(keys=[k], functions=[count(1)])
           +- Exchange hashpartitioning(k, 200), ENSURE_REQUIREMENTS
              +- HashAggregate(keys=[k], functions=[partial_count(1)])
                 +- Project [(id % 3) AS k]
                    +- Range (0, 100, step=1, splits=4)
        """
    assert shown == textwrap.dedent(expected).strip()


def test_the_final_plan_names_a_skew_split(firedrill):
    final, initial = plan(firedrill, SKEWED_JOIN + "joined.collect()\njoined.explain()").split("Initial Plan")
    assert "SortMergeJoin(skew=true) [k], [k], Inner" in final
    assert "AQEShuffleRead coalesced and skewed" in final
    assert "skew" not in initial


def test_the_final_plan_names_a_switch_to_broadcast(firedrill):
    program = 'spark.conf.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "2k")\n'
    program += "joined.collect()\njoined.explain()"
    final, initial = plan(firedrill, SKEWED_JOIN + program).split("Initial Plan")
    assert "BroadcastHashJoin" in final
    assert final.count("AQEShuffleRead local") == 2
    assert "SortMergeJoin" in initial


def test_cost_mode_shows_that_a_filter_lowers_no_estimate(firedrill):
    shown = plan(firedrill, 'spark.range(1000).filter("id < 5").explain("cost")')
    assert "Filter (id < 5), Statistics(sizeInBytes=7.8 KiB)" in shown
    assert "Statistics(sizeInBytes=7.8 KiB, rowCount=1.00E+3)" in shown


def test_formatted_mode_numbers_the_operators(firedrill):
    shown = plan(firedrill, 'spark.range(10).filter("id < 5").explain("formatted")')
    assert shown.startswith("== Physical Plan ==\n* Filter (2)\n+- * Range (1)\n")
    assert shown.endswith("(2) Filter [codegen id : 1]\nInput [1]: [id]\nCondition : (id < 5)")


def test_an_equal_plan_reads_the_cache_under_any_name(firedrill):
    shown = plan(
        firedrill,
        """
        spark.range(10).filter("id > 2").createTempView("v")
        spark.catalog.cacheTable("v")
        spark.range(10).alias("r").filter("id > 2").explain()
        spark.catalog.uncacheTable("v")
        spark.table("v").explain()
        """,
    )
    _, cached, uncached = shown.split("== Physical Plan ==")
    assert "InMemoryTableScan" in cached
    assert "InMemory" not in uncached
