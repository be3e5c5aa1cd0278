"""Writes the tables of the large queries into the current folder. Runs where DuckDB is installed."""

import sys
from pathlib import Path

import duckdb

FILES = 8


def draw(salt: int, count: int) -> str:
    return f"(hash(id, {salt}) % {count})::bigint"


def orders(rows: int, first: int, end: int) -> str:
    customers = rows // 10
    return f"""
        select id, {draw(1, customers)} as customer_id,
          case when {draw(2, 10)} < 3 then 0 else {draw(3, customers)} end as buyer_id,
          {draw(4, 10_000)}::int as product_id,
          ['new', 'paid', 'shipped', 'delivered', 'returned'][1 + {draw(5, 5)}] as status,
          'store-' || {draw(6, 200)} as store,
          case when {draw(7, 100)} > 0 then 1 + {draw(8, 9)} end::int as qty,
          {draw(9, 5000)}::varchar as weight_text,
          ({draw(10, 100_000)} / 100)::decimal(10, 2) as price,
          {draw(11, 10**9)} / 1e6 as score,
          date '2022-01-01' + {draw(12, 1000)}::int as day,
          make_timestamp(1640995200000000 + {draw(13, 86_400_000)} * 1000000)::timestamptz as placed_at,
          'user' || {draw(1, customers)} || '@mail' || {draw(1, customers)} % 20 || '.example' as email
        from range({first}, {end}) as t(id)"""


def main() -> None:
    rows = int(sys.argv[1])
    database = duckdb.connect()

    def write(query: str, path: str) -> None:
        Path(path).parent.mkdir(exist_ok=True)
        database.execute(f"copy ({query}) to '{path}'")

    for file in range(FILES):
        part = f"orders/part-{file}.parquet"
        write(orders(rows, rows * file // FILES, rows * (file + 1) // FILES), part)
        for text in ("csv", "json"):
            write(f"select id, status, qty, price, day from '{part}'", f"orders_{text}/part-{file}.{text}")
    write(
        f"""select id as customer_id, 'country-' || {draw(20, 50)} as country, md5(id::varchar) as name,
              {draw(21, 70)}::int + 18 as age from range({rows // 10}) as t(id)""",
        "customers/part-0.parquet",
    )
    write(
        f"select id::int as product_id, 'category-' || {draw(30, 40)} as category from range(10000) as t(id)",
        "products/part-0.parquet",
    )


if __name__ == "__main__":
    main()
