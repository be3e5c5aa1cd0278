"""Every join strategy gives the rows that the definition of its join type gives."""

import ast
import random

import pytest

KINDS = ["inner", "left", "right", "full", "semi", "anti"]
CONDITIONS = {
    "l.k = r.k": lambda left, right: left[0] is not None and left[0] == right[0],
    "l.k <=> r.k AND l.s <=> r.s": lambda left, right: left[:2] == right[:2],
    "l.s = r.s AND l.id < r.id": lambda left, right: (
        left[1] is not None and left[1] == right[1] and left[2] < right[2]
    ),
    "l.k > r.k + 3": lambda left, right: None not in (left[0], right[0]) and left[0] > right[0] + 3,
}


def table(seed, size):
    draw = random.Random(seed)
    texts = [None, "", "a", "a long text, 1", "a long text, 2", str(seed)]
    return [(draw.choice([None, *range(seed, seed + 8)]), draw.choice(texts), row) for row in range(size)]


def joined(kind, lefts, rights, matches):
    pairs = [(left[2], right[2]) for left in lefts for right in rights if matches(left, right)]
    lone_lefts = {left[2] for left in lefts} - {left for left, _ in pairs}
    lone_rights = {right[2] for right in rights} - {right for _, right in pairs}
    if kind in ("semi", "anti"):
        return [(left[2],) for left in lefts if (left[2] in lone_lefts) == (kind == "anti")]
    pairs += [(left, None) for left in lone_lefts if kind in ("left", "full")]
    return pairs + [(None, right) for right in lone_rights if kind in ("right", "full")]


@pytest.mark.parametrize(
    "hint",
    [
        "MERGE(l)",
        "BROADCAST(l)",
        "BROADCAST(r)",
        "SHUFFLE_HASH(l)",
        "SHUFFLE_HASH(r)",
        "SHUFFLE_REPLICATE_NL(l)",
    ],
)
def test_a_strategy_follows_the_definition_of_each_join(firedrill, hint):
    lefts, rights = table(1, 40), table(3, 30)
    cases = [(kind, condition) for kind in KINDS for condition in CONDITIONS]
    printed = firedrill.prints(f"""
        spark.conf.set("spark.sql.shuffle.partitions", 3)
        for name, rows in [("l", {lefts}), ("r", {rights})]:
            spark.createDataFrame(rows, "k int, s string, id int").createTempView(name)
        for kind, condition in {cases}:
            ids = "l.id" if kind in ("semi", "anti") else "l.id, r.id"
            query = f"SELECT /*+ {hint} */ {{ids}} FROM l {{kind}} JOIN r ON {{condition}}"
            print([tuple(row) for row in spark.sql(query).collect()])
    """)
    for (kind, condition), line in zip(cases, printed.splitlines(), strict=True):
        expected = joined(kind, lefts, rights, CONDITIONS[condition])
        assert sorted(ast.literal_eval(line), key=str) == sorted(expected, key=str), (kind, condition)


def test_one_key_may_have_more_matches_than_a_batch_holds(firedrill):
    printed = firedrill.prints("""
        few = spark.range(4).selectExpr("id AS a", "id DIV 3 AS k")
        many = spark.range(30000).selectExpr("id AS b", "id DIV 30000 AS j")
        condition = F.expr("k = j AND b >= a * 15000")
        for kind in ["inner", "left", "full", "semi", "anti"]:
            print(few.join(many.hint("merge"), condition, kind).count())
    """)
    assert printed.split() == ["45000", "45002", "45002", "2", "2"]
