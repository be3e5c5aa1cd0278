"""Runs an exported firedrill scenario on Spark: spark-submit --properties-file spark.conf main.py [TASK...]

Every path that a program gives to Spark is moved below one root, so s3://shop/orders becomes
ROOT/s3/shop/orders. The root is the data folder beside this file. On a cluster, copy that folder to shared
storage and name it with --conf spark.firedrill.root=URI.
"""

from __future__ import annotations

import json
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pyspark.sql import DataFrameReader, DataFrameWriter, SparkSession, functions

HERE = Path(__file__).resolve().parent
EXPORT = json.loads((HERE / "export.json").read_text(encoding="utf-8"))
FORMATS = ["parquet", "csv", "json", "text", "orc"]
PATH_IN_SQL = re.compile(
    r"""(\b(?:parquet|csv|json|text|orc)\.`|\b(?:location|directory|path)['"]?\s*=?\s*['"])((?:\w+:)?/[^`'"]*)""",
    re.IGNORECASE,
)
# Spark without a catalog plugin has one catalog, so main.sales.orders becomes sales.orders.
CATALOGS = sorted({table["name"][0] for table in EXPORT["tables"]} | {"main"})
CATALOG_IN_SQL = re.compile(rf"(?<![\w./])(?:{'|'.join(map(re.escape, CATALOGS))})\.(?=\w+\.\w)")


def move_paths(root: str) -> None:
    def moved(path: Any) -> Any:
        if isinstance(path, list):
            return [moved(each) for each in path]
        if not isinstance(path, str) or path.startswith(root):
            return path
        found = re.match(r"(\w+):(/.*)", path)
        scheme, rest = found.groups() if found else ("dbfs", path)
        return f"{root}/{scheme}{posixpath.normpath('/' + rest.lstrip('/'))}"

    def renamed(text: Any) -> Any:
        return CATALOG_IN_SQL.sub("", text)

    def moved_sql(text: str) -> Any:
        return PATH_IN_SQL.sub(lambda found: found[1] + moved(found[2]), renamed(text))

    def wrap(owner: type, name: str, change: Callable[[list[Any]], list[Any]]) -> None:
        original = getattr(owner, name)

        def wrapper(self: Any, *arguments: Any, **options: Any) -> Any:
            for key in {"path", "paths", "basePath"} & options.keys():
                options[key] = moved(options[key])
            return original(self, *change(list(arguments)), **options)

        setattr(owner, name, wrapper)

    def first(change: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
        return lambda arguments: [*map(change, arguments[:1]), *arguments[1:]]

    def path_option(pair: list[Any]) -> list[Any]:
        return [pair[0], moved(pair[1])] if len(pair) == 2 and pair[0] in ("path", "basePath") else pair

    for name in [*FORMATS, "load"]:
        wrap(DataFrameReader, name, moved if name == "parquet" else first(moved))
    for name in [*FORMATS, "save"]:
        wrap(DataFrameWriter, name, first(moved))
    for owner in (DataFrameReader, DataFrameWriter):
        wrap(owner, "option", path_option)
        wrap(owner, "options", list)
    wrap(DataFrameReader, "table", first(renamed))
    wrap(DataFrameWriter, "saveAsTable", first(renamed))
    wrap(DataFrameWriter, "insertInto", first(renamed))
    wrap(SparkSession, "table", first(renamed))
    wrap(SparkSession, "sql", first(moved_sql))


def attach_tables(spark: Any) -> None:
    for table in EXPORT["tables"]:
        database, name = ("`{}`".format(part.replace("`", "``")) for part in table["name"][1:])
        spark.sql(f"create database if not exists {database}")
        spark.sql(
            f"create table if not exists {database}.{name} using parquet location '{table['location']}'"
        )


def share_modules(spark: Any) -> None:
    for folder in reversed(EXPORT["python_path"]):
        path = HERE / folder
        sys.path.insert(0, str(path))
        archive = path.parent / f"modules-{path.parent.name}"
        file = shutil.make_archive(str(archive), "zip", path) if path.is_dir() else str(path)
        with suppress(NotImplementedError):  # Under `firedrill submit` there is no other machine.
            spark.sparkContext.addPyFile(file)


def display(value: Any) -> None:
    if hasattr(value, "show"):
        value.show(1000, truncate=False)
    else:
        print(value)


def run_task(spark: Any, task: dict[str, Any]) -> None:
    file = HERE / task["file"]
    parameters = task["parameters"]
    if file.suffix == ".sql":
        for statement in task["statements"]:
            result = spark.sql(statement, args=parameters or None)
            if result.columns:
                for row in [result.columns, *result.collect()]:
                    print(*row, sep="\t")
        return
    widgets = SimpleNamespace(
        get=parameters.__getitem__, text=lambda name, value, *_: parameters.setdefault(name, value)
    )
    given = {"spark": spark, "sc": spark.sparkContext, "F": functions, "display": display}
    sys.argv = [str(file), *task["arguments"]]
    names = {"__name__": "__main__", "dbutils": SimpleNamespace(widgets=widgets), **given}
    exec(compile(file.read_text(encoding="utf-8"), str(file), "exec"), names)


def main() -> None:
    tasks = {task["key"]: task for task in EXPORT["tasks"]}
    chosen = sys.argv[1:] or list(tasks)
    if unknown := [key for key in chosen if key not in tasks]:
        sys.exit(f"there is no task {unknown[0]}; use one of {', '.join(tasks)}")
    os.chdir(HERE)  # Spark's warehouse is below the working folder.
    spark = SparkSession.builder.getOrCreate()
    move_paths(str(spark.conf.get("spark.firedrill.root", f"file:{HERE / 'data'}")).rstrip("/"))
    attach_tables(spark)
    share_modules(spark)
    for key in chosen:
        run_task(spark, tasks[key])
    spark.stop()


if __name__ == "__main__":
    main()
