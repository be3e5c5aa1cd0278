"""Times the named queries in a warm Spark or DuckDB, and prints a line of JSON for each."""

import contextlib
import io
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import duckdb
from workload import QUERIES, TABLES, Query, program, tables_in

RUNS = 2  # The first also warms it up.


def in_spark(query: Query) -> Callable[[], object]:
    opening, _, action = program(query).rpartition("\n")
    names: dict[str, Any] = {}
    exec(opening, names)
    return lambda: exec(action, names)


def in_duckdb(query: Query) -> Callable[[], object]:
    database = duckdb.connect()
    for name in tables_in(query.sql):
        database.execute(f"create view {name} as from '{name}/*.{TABLES[name][0]}'")
    sql = query.duckdb or query.sql
    if query.writes:
        sql = f"copy ({sql}) to 'written.{query.writes}'"
    return lambda: database.execute(sql).fetchall()


def main() -> None:
    prepare = {"spark": in_spark, "duckdb": in_duckdb}[sys.argv[1]]
    for query in QUERIES:
        if query.name not in sys.argv[2:]:
            continue
        run = prepare(query)
        times = []
        for _ in range(RUNS):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                start = time.perf_counter()
                run()
                times.append(time.perf_counter() - start)
        print(
            json.dumps({"name": query.name, "seconds": min(times), "stdout": printed.getvalue()}), flush=True
        )


if __name__ == "__main__":
    main()
