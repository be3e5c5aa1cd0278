"""The queries that the cost table is fitted to and judged by. Their tables are in programs/make_tables.py."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Workload:
    sql: str
    conf: dict[str, str] = field(default_factory=dict)
    sink: str = "noop"


def partitions(count: int) -> dict[str, str]:
    return {"spark.sql.adaptive.enabled": "false", "spark.sql.shuffle.partitions": str(count)}


NO_BROADCAST = {"spark.sql.autoBroadcastJoinThreshold": "-1"}
SPLIT_SKEW = {
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "2m",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "4m",
}

# Each leans on a few entries of the table.
FIT = {
    "range": Workload("SELECT sum(id) FROM range(0, 100000000, 1, 4)"),
    "arithmetic": Workload("SELECT id * 3 + id % 7 - id div 5, id * 0.5D + 1 FROM range(0, 30000000, 1, 4)"),
    "empty_tasks": Workload("SELECT id FROM range(0, 400, 1, 400)"),
    "scan_numbers": Workload("SELECT * FROM facts"),
    "scan_one_column": Workload("SELECT sum(qty) FROM facts"),
    "scan_strings": Workload("SELECT * FROM texts"),
    "scan_small_files": Workload("SELECT * FROM crumbs"),
    "read_csv_numbers": Workload("SELECT * FROM facts_csv"),
    "read_csv_strings": Workload("SELECT * FROM texts_csv"),
    "read_json_numbers": Workload("SELECT * FROM facts_json"),
    "write_numbers": Workload("SELECT * FROM facts", sink="parquet"),
    "write_strings": Workload("SELECT * FROM texts", sink="parquet"),
    "write_small_files": Workload("SELECT id FROM range(0, 1000, 1, 50)", sink="parquet"),
    "write_csv": Workload("SELECT * FROM facts WHERE id % 4 = 0", sink="csv"),
    "write_json": Workload("SELECT * FROM texts", sink="json"),
    "few_groups": Workload("SELECT shop, sum(amount) FROM facts GROUP BY shop"),
    "many_groups": Workload("SELECT customer, count(*) FROM facts GROUP BY customer"),
    "shuffle_narrow": Workload("SELECT /*+ REPARTITION(8, id) */ id FROM facts"),
    "shuffle_wide": Workload("SELECT /*+ REPARTITION(8, id) */ * FROM texts"),
    "shuffle_files": Workload("SELECT /*+ REPARTITION(200, id) */ id FROM range(0, 40000, 1, 20)"),
    "shuffle_blocks": Workload("SELECT /*+ REPARTITION(300, id) */ id FROM range(0, 200000, 1, 50)"),
    "sort_numbers": Workload("SELECT customer, amount FROM facts SORT BY customer"),
    "sort_strings": Workload("SELECT * FROM texts SORT BY token"),
    "broadcast_join": Workload("SELECT amount, region FROM facts JOIN shops ON shop = shops.id"),
    "merge_join": Workload(
        "SELECT amount, name FROM facts JOIN customers c ON customer = c.id", NO_BROADCAST
    ),
    "hash_join": Workload(
        "SELECT /*+ SHUFFLE_HASH(c) */ city, name FROM texts JOIN customers c ON customer = c.id"
    ),
    "nested_loop": Workload(
        "SELECT count(*) FROM customers c JOIN shops s ON c.id < s.region AND s.id < 200"
    ),
    "window": Workload("SELECT sum(id) OVER (PARTITION BY city ORDER BY id) FROM texts"),
    "explode": Workload("SELECT id, explode(array(shop, customer, hot)) FROM facts"),
}

# Never seen by the fit.
HELD_OUT = {
    "filter_project": Workload("SELECT id, amount * qty FROM facts WHERE qty > 2 AND shop < 700"),
    "revenue_by_shop": Workload(
        "SELECT shop, qty, sum(amount * qty), avg(amount) FROM facts GROUP BY shop, qty"
    ),
    "distinct_pairs": Workload("SELECT DISTINCT shop, hot FROM facts"),
    "count_distinct": Workload("SELECT city, count(DISTINCT customer) FROM texts GROUP BY city"),
    "rollup": Workload("SELECT shop, qty, sum(amount) FROM facts GROUP BY ROLLUP(shop, qty)"),
    "collect_lists": Workload("SELECT customer, collect_list(token) FROM texts GROUP BY customer"),
    "global_sort": Workload("SELECT id, amount FROM facts ORDER BY amount"),
    "sort_two_keys": Workload("SELECT city, token FROM texts ORDER BY city, token"),
    "top_hundred": Workload("SELECT * FROM facts ORDER BY amount DESC, id LIMIT 100"),
    "star_join": Workload(
        "SELECT s.region, c.region, sum(amount) FROM facts JOIN shops s ON shop = s.id"
        " JOIN customers c ON customer = c.id GROUP BY 1, 2"
    ),
    "left_join_wide": Workload("SELECT * FROM texts LEFT JOIN customers c ON customer = c.id", NO_BROADCAST),
    "anti_join": Workload("SELECT c.* FROM customers c LEFT ANTI JOIN facts ON hot = c.id", NO_BROADCAST),
    "rank_per_shop": Workload("SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount) FROM facts"),
    "union_totals": Workload(
        "SELECT customer, count(*) FROM (SELECT customer FROM texts"
        " UNION ALL SELECT hot FROM facts) GROUP BY 1"
    ),
    "string_functions": Workload(
        "SELECT upper(city), substring(note, 5, 20), concat(city, token) FROM texts"
    ),
    "json_to_parquet": Workload("SELECT * FROM texts_json", sink="parquet"),
    "csv_totals": Workload("SELECT shop, sum(amount), max(customer) FROM facts_csv GROUP BY shop"),
    "compaction": Workload("SELECT /*+ REPARTITION(2) */ * FROM crumbs", sink="parquet"),
}

JOIN = "SELECT {hint} f.id, amount, name FROM facts f JOIN customers c ON {key} = c.id {where}"
EVEN_JOIN = Workload(JOIN.format(hint="", key="customer", where=""), NO_BROADCAST | partitions(16))
HOT_JOIN = Workload(JOIN.format(hint="", key="hot", where=""), NO_BROADCAST | partitions(16))
SMALL_TOTALS = Workload("SELECT region, count(*) FROM customers GROUP BY region", partitions(600))
SHOP_JOIN = Workload("SELECT amount, name FROM facts JOIN shops s ON shop = s.id", NO_BROADCAST)
RANKS = Workload("SELECT rank() OVER (PARTITION BY customer ORDER BY token) FROM texts", partitions(1))
SALTED = (
    "SELECT f.id, amount, name FROM facts f JOIN"
    " (SELECT id, name, explode(if(id = 0, sequence(0, 15), array(0))) AS salt FROM customers) c"
    " ON hot = c.id AND if(hot = 0, f.id % 16, 0) = salt"
)
SALTED_EVERYWHERE = (
    "SELECT f.id, amount, name FROM facts f JOIN"
    " (SELECT id, name, explode(sequence(0, 7)) AS salt FROM customers) c"
    " ON customer = c.id AND f.id % 8 = salt"
)

# Before and after a change. Not every change is for the better.
PAIRS = {
    "aqe_coalesces": (SMALL_TOTALS, replace(SMALL_TOTALS, conf={"spark.sql.shuffle.partitions": "600"})),
    "aqe_splits_skew": (HOT_JOIN, replace(HOT_JOIN, conf=NO_BROADCAST | SPLIT_SKEW)),
    "broadcast_small_table": (SHOP_JOIN, replace(SHOP_JOIN, conf={})),
    "broadcast_hot_join": (HOT_JOIN, Workload(JOIN.format(hint="/*+ BROADCAST(c) */", key="hot", where=""))),
    "filter_hot_key": (
        HOT_JOIN,
        replace(HOT_JOIN, sql=JOIN.format(hint="", key="hot", where="WHERE hot != 0")),
    ),
    "filter_early": (
        EVEN_JOIN,
        replace(EVEN_JOIN, sql=JOIN.format(hint="", key="customer", where="WHERE qty = 1")),
    ),
    "salt_hot_key": (HOT_JOIN, replace(HOT_JOIN, sql=SALTED)),
    "salt_without_skew": (EVEN_JOIN, replace(EVEN_JOIN, sql=SALTED_EVERYWHERE)),
    "more_partitions": (RANKS, replace(RANKS, conf=partitions(8))),
    "too_many_partitions": (replace(RANKS, conf=partitions(8)), replace(RANKS, conf=partitions(1000))),
    "needless_repartition": (
        HELD_OUT["revenue_by_shop"],
        Workload(
            HELD_OUT["revenue_by_shop"].sql.replace("facts", "(SELECT /*+ REPARTITION(8) */ * FROM facts)")
        ),
    ),
}
