"""Prints what common expressions cost, in nanoseconds of the engine's CPU time a row, the dearest first.

    firedrill submit --threads 1 tests/bench/expression_sweep.py [WORD ...]

Words choose the expressions that hold one of them. The line for `i` alone shows what any query costs.
"""

import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

ROWS = 200_000

COLUMNS = """
id
if(id % 50 = 0, null, int(pmod(hash(id, 1), 1000))) as i
pmod(xxhash64(id, 2), 100000000) as l
pmod(hash(id, 3), 1000000) / 1000 as x
rand(4) as r
cast(pmod(hash(id, 5), 100000) / 100 as decimal(10, 2)) as p
cast(pmod(hash(id, 6), 10) / 100 as decimal(12, 2)) as q
date_add(date '2020-01-01', pmod(hash(id, 7), 2000)) as d
timestamp_seconds(1600000000 + pmod(hash(id, 8), 99999999)) as t
concat('user', pmod(hash(id, 9), 999999), '@mail', id % 20, '.example') as s
elt(1 + pmod(hash(id, 10), 4), 'new', 'paid', 'shipped', 'returned') as w
"""

DERIVED = """
string(l) as ls
string(x) as xs
string(d) as ds
string(t) as ts
date_format(d, 'dd/MM/yyyy') as dmy
if(id % 10 = 0, 'n/a', string(l)) as dirty
concat_ws(' ', w, s, w, l) as line
array(i, 2, int(id)) as a
to_json(named_struct('id', id, 'w', w, 'inner', named_struct('x', x))) as j
"""

EXPRESSIONS = """
i; i + 1; l * 3 + id; l % 7; l div 7; x * 2 + r; x / (r + 1); i / 7; x % 3; abs(l - 5); -i; try_divide(l, i)
p + q; p * i; p * (1 - q); p * (1 - q) * (1 + q); p / (q + 1); p * 1.1; p > 50; round(p, 1); p * x
l > 5000; i = 7; x < 0.5; d >= date '2022-01-01'; w = 'paid'; s < 'user5'; i between 10 and 500
l > 5000 and x < 500 or i = 3; i is null; i in (1, 2, 3); w in ('new', 'paid'); i in (1, 2, 3, 5, 8, 13)
w in ('new', 'paid', 'a', 'b', 'c'); if(x > 500, l, 0); if(x > 500, p * i, 0); coalesce(i, 0); nullif(i, 3)
case when x < 100 then 'low' when x < 600 then 'mid' else 'high' end; greatest(l, id); least(x, r)
round(x, 2); round(r, 2); floor(x); ceil(x); sqrt(x); ln(x + 1); exp(r); pow(x, 2); pow(x, r); sin(x)
bigint(i); int(l); double(l); bigint(x); double(p); int(p); cast(x as decimal(12, 2)); cast(l as dec(18, 2))
string(l); string(x); string(r); string(p); string(d); string(t); date(t); timestamp(d)
int(ls); double(xs); cast(xs as decimal(12, 2)); date(ds); timestamp(ts); try_cast(dirty as int)
length(s); upper(s); initcap(line); trim(s); substring(s, 5, 6); right(s, 4); reverse(s); lpad(ls, 12, '0')
concat(w, '-', s); concat_ws('-', w, s, ls); replace(s, 'user', 'u'); translate(s, 'abc', 'xyz')
contains(s, 'mail1'); startswith(s, 'user1'); endswith(s, 'ple'); s like '%@mail1%'; s like 'user_1%'
s ilike '%MAIL1%'; s rlike '[0-9]{3}@mail1'; regexp_extract(s, '@([a-z0-9]+)', 1); instr(s, '@')
regexp_replace(s, '[0-9]+', '#'); split(line, ' '); split(s, '@')[1]; split_part(s, '@', 2); ascii(s)
substring_index(s, '@', 1); format_string('%d-%s', l, w); format_number(x, 2); levenshtein(w, 'shop')
year(d); month(t); dayofweek(d); weekofyear(d); hour(t); date_add(d, i); datediff(t, d); add_months(d, 1)
last_day(d); trunc(d, 'month'); date_trunc('hour', t); date_trunc('month', t); months_between(t, d)
t + interval 1 day; unix_timestamp(t); from_unixtime(l); date_format(t, 'yyyy-MM'); to_date(dmy, 'dd/MM/yyyy')
to_timestamp(ts, 'yyyy-MM-dd HH:mm:ss'); from_utc_timestamp(t, 'Europe/Paris'); make_date(2020, 1 + i % 12, 1)
hash(l, s); xxhash64(s); md5(s); sha2(s, 256); crc32(s); base64(binary(s)); hex(l)
array(i, l); size(a); a[1]; array_contains(a, 7); sort_array(a); array_distinct(a); array_max(a); map(w, l)[w]
transform(a, v -> v + 1); filter(a, v -> v > 5); aggregate(a, 0L, (u, v) -> u + v); array_join(a, ',')
get_json_object(j, '$.inner.x'); from_json(j, 'id long, w string'); to_json(struct(l, w, x))
"""


def engine_nanoseconds() -> int:
    threads = Path(f"/proc/{os.getppid()}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)


def main() -> None:
    spark = SparkSession.builder.getOrCreate()
    rows = spark.range(ROWS, numPartitions=1).selectExpr(*COLUMNS.strip().splitlines())
    rows = rows.selectExpr("*", *DERIVED.strip().splitlines()).cache()
    rows.count()
    costs = []
    for expression in EXPRESSIONS.strip().replace("\n", "; ").split("; "):
        if sys.argv[1:] and not any(word in expression for word in sys.argv[1:]):
            continue
        query = rows.selectExpr(f"last({expression})")  # A count may be optimised away.
        before = engine_nanoseconds()
        query.collect()
        costs.append(((engine_nanoseconds() - before) / ROWS, expression))
    for cost, expression in sorted(costs, reverse=True):
        print(f"{cost:7.1f}  {expression}")


if __name__ == "__main__":
    main()
