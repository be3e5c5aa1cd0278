"""The names that a scenario's program is given, as a notebook is."""

from __future__ import annotations

from collections import namedtuple

from pyspark.errors.exceptions.base import not_supported
from pyspark.sql import functions
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.session import SparkSession

from _firedrill import engine
from _firedrill.arguments import LeftOut

_DISPLAYED_ROWS = 1000


class FileInfo(namedtuple("FileInfo", "path name size modificationTime")):
    def isDir(self) -> bool:
        return bool(self.name.endswith("/"))

    def isFile(self) -> bool:
        return not self.isDir()


class _FileUtilities:
    def ls(self, dir: str) -> list[FileInfo]:
        entries = engine.call("list_files", path=dir)
        if entries is None:
            raise FileNotFoundError(f"No such file or directory: {dir}")
        found = []
        for path, is_directory, size, modified in entries:
            slash = "/" if is_directory else ""
            found.append(FileInfo(path + slash, path.rpartition("/")[2] + slash, size, modified))
        return found

    def rm(self, dir: str, recurse: bool = False) -> bool:
        return bool(engine.call("remove_files", path=dir, recurse=bool(recurse)))

    def __getattr__(self, name: str) -> LeftOut:
        return LeftOut(f"dbutils.fs.{name}")


class _Utilities:
    fs = _FileUtilities()

    def __getattr__(self, name: str) -> LeftOut:
        return LeftOut(f"dbutils.{name}")


def display(value: object, *arguments: object, **options: object) -> None:
    if arguments or options:
        raise not_supported("display() with options")
    if isinstance(value, DataFrame):
        value.show(_DISPLAYED_ROWS, truncate=False)
    else:
        print(value)


def given_names() -> dict[str, object]:
    spark = SparkSession.builder.getOrCreate()
    return {
        "spark": spark,
        "sc": spark.sparkContext,
        "F": functions,
        "dbutils": _Utilities(),
        "display": display,
    }
