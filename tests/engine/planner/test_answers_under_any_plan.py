"""Settings choose the plan and never the answer. Joins are also checked against plain Python."""

import pytest

TABLES = """
import itertools, random

rng = random.Random(SEED)

def table(name, rows, slices):
    keys = [rng.choice([0, 0, 0, None, rng.randrange(12), rng.randrange(40)]) for _ in range(rows)]
    data = [(key, rng.randrange(9)) for key in keys]
    spark.createDataFrame(data, f"k int, {name} int").repartition(slices).write.parquet(name)
    spark.read.parquet(name).createTempView(name)
    return data

a, b = table("a", 120, 5), table("b", 30, 3)
A = "spark.sql.adaptive."
CHOICES = {
    A + "enabled": ["true", "true", "false"],
    A + "autoBroadcastJoinThreshold": ["-1", "1k"],
    A + "advisoryPartitionSizeInBytes": ["100", "1k"],
    A + "coalescePartitions.enabled": ["true", "true", "false"],
    A + "coalescePartitions.minPartitionSize": ["1", "300", "1m"],
    A + "forceOptimizeSkewedJoin": ["true", "false"],
    A + "maxShuffledHashJoinLocalMapThreshold": ["0", "0", "1m"],
    A + "skewJoin.skewedPartitionFactor": ["1"],
    A + "skewJoin.skewedPartitionThresholdInBytes": ["1", "1m"],
    "spark.sql.autoBroadcastJoinThreshold": ["-1", "-1", "10m"],
    "spark.sql.requireAllClusterKeysForCoPartition": ["true", "false"],
    "spark.sql.shuffle.partitions": ["1", "4", "7"],
}

def answer(query):
    settings = {key: rng.choice(values) for key, values in CHOICES.items()}
    for key, value in settings.items():
        spark.conf.set(key, value)
    return sorted(map(tuple, spark.sql(query).collect()), key=repr), (query, settings)
"""

JOINS = """
def joined(kind, matches):
    pairs = [x + y for x in a for y in b if matches(x, y)]
    lone_left = [x for x in a if not any(matches(x, y) for y in b)]
    left = [x + (None, None) for x in lone_left]
    right = [(None, None) + y for y in b if not any(matches(x, y) for x in a)]
    semi = [x for x in a if x not in lone_left]
    rows = {"inner": pairs, "left": pairs + left, "right": pairs + right, "full": pairs + left + right}
    return sorted({**rows, "semi": semi, "anti": lone_left}[kind], key=repr)

CONDITIONS = {
    "a.k = b.k and a < b": lambda x, y: x[0] is not None and x[0] == y[0] and x[1] < y[1],
    "a.k <=> b.k": lambda x, y: x[0] == y[0],
    "a > b + 6": lambda x, y: x[1] > y[1] + 6,
    "a.k = b.k and b * b < 0": lambda x, y: False,
}
HINTS = "coalesce(9) coalesce(9) broadcast(a) broadcast(b) shuffle_hash(a) shuffle_replicate_nl(a)".split()
for kind, condition, hint in itertools.product("inner left right full semi anti".split(), CONDITIONS, HINTS):
    rows, context = answer(f"select /*+ {hint} */ * from a {kind} join b on {condition}")
    assert rows == joined(kind, CONDITIONS[condition]), context
print("agreed")
"""

QUERIES = """
for query in [
    "select k, count(*), sum(b) from a join b using (k) group by k",
    "select k, count(distinct a), count(distinct b), max(a) from a full join b using (k) group by k",
    "select count(distinct a) filter (where k > 3), count(distinct k), count(*) from a where a * a < 0",
    "select * from a join b using (k) join (select k, max(a) from a group by k) using (k)",
    "select * from (select k, a, count(*) from a group by k, a) x join b on x.a = b and x.k = b.k",
    "select * from (select /*+ repartition(3, k) */ * from a) x left join b on a = b and x.k = b.k",
    "select k, sum(n) from (select k, count(*) n from a group by k union all"
    " select k, count(*) from b group by k) group by k",
    "select * from (select k from a group by k union all select k from b group by k) join a using (k)",
    "select * from (select k from a group by k union all select k from b where b * b < 0 group by k)",
    "select x.k, rank() over (partition by x.k order by x.a + y.a) from a x join a y on x.k = y.k",
    "select * from (select * from a order by k, a limit 9 offset 2) left join b using (k)",
    "select count(*) from (select distinct k from a limit 5) cross join (select k from b group by k)",
    "select k, row_number() over (order by k) from (select distinct k from a order by k)",
    "select * from a where a > (select avg(b) from b join a using (k)) and k not in (select b from b)",
    "select /*+ rebalance(k) */ * from a where exists (select 1 from b where b.k = a.k) or a = 1",
]:
    expected, _ = answer(query)
    for _ in range(8):
        rows, context = answer(query)
        assert rows == expected, context
print("agreed")
"""


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("checks", [JOINS, QUERIES], ids=["joins", "queries"])
def test_the_answer_is_the_same(firedrill, checks, seed):
    assert firedrill.prints(f"SEED = {seed}\n{TABLES}{checks}", "--master", "local[4]") == "agreed\n"
