"""Our whole process against the query time of a warm Spark and DuckDB, on the tables of make_data.py."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from measure import Figure, Setting, Timing, best_of, table_row, time_once
from workload import QUERIES, Query, program, script

HERE = Path(__file__).resolve().parent
SPARK_OPTIONS = "--driver-memory 8g --conf spark.ui.enabled=false --conf spark.ui.showConsoleProgress=false"
RUNS = 2


def data_folder(setting: Setting, rows: int) -> Path:
    folder = setting.folder / str(rows)
    if not (folder / "products").exists():  # It is written last.
        folder.mkdir(exist_ok=True)
        time_once([setting.peer_python, HERE / "make_data.py", str(rows)], folder)
    return folder


def submit(setting: Setting, folder: Path, name: str, text: str, *options: str) -> Timing:
    (folder / name).write_text(text)
    return best_of(RUNS, [setting.firedrill, "submit", *options, name], folder)


def warm_times(setting: Setting, folder: Path, peer: str, queries: list[Query]) -> dict[str, dict[str, Any]]:
    environment = setting.peer_environment | {"PYSPARK_SUBMIT_ARGS": f"{SPARK_OPTIONS} pyspark-shell"}
    command = [
        str(setting.peer_python),
        str(HERE / "warm_peers.py"),
        peer,
        *(query.name for query in queries),
    ]
    lines = time_once(command, folder, environment).stdout.splitlines()
    return {result["name"]: result for result in map(json.loads, lines)}


def figures(setting: Setting) -> Iterator[Figure]:
    folder = data_folder(setting, setting.rows)
    queries = [query for query in QUERIES if query.name in setting.only or not setting.only]
    spark = warm_times(setting, folder, "spark", queries)
    duckdb = warm_times(setting, folder, "duckdb", [query for query in queries if query.sql])
    print(table_row("Query", "Spark", "DuckDB", "PySpark", "SQL", "Peak MB", "Sooner than Spark"))
    print(table_row(*["---"] * 7))
    gains: dict[str, float] = {}
    against_duckdb = []
    for query in queries:
        runs = [submit(setting, folder, f"{query.name}.py", program(query))]
        if runs[0].stdout != spark[query.name]["stdout"]:
            raise RuntimeError(f"{query.name}: {runs[0].stdout} is not Spark's {spark[query.name]['stdout']}")
        if query.sql:
            runs.append(submit(setting, folder, f"{query.name}.sql", script(query)))
        slower = max(run.seconds for run in runs)
        gains[query.name] = spark[query.name]["seconds"] / slower
        if query.sql:
            against_duckdb.append(duckdb[query.name]["seconds"] / slower)
        cells = [
            f"{spark[query.name]['seconds']:.2f}",
            f"{duckdb[query.name]['seconds']:.2f}" if query.sql else "",
            f"{runs[0].seconds:.2f}",
            f"{runs[1].seconds:.2f}" if query.sql else "",
            f"{max(run.peak_megabytes for run in runs):.0f}",
        ]
        print(table_row(query.name, *cells, f"{gains[query.name]:.1f}x"), flush=True)

    mean, worst = geometric_mean(gains.values()), min(gains, key=lambda name: gains[name])
    yield Figure("Large queries against warm Spark, geometric mean", f"{mean:.1f}x", "6x", mean >= 6)
    yield Figure(f"The worst of them, {worst}", f"{gains[worst]:.1f}x", "2x", gains[worst] >= 2)
    if against_duckdb:
        mean = geometric_mean(against_duckdb)
        yield Figure("The same against warm DuckDB", f"{mean:.2f}x", "none yet", True)
