from __future__ import annotations

from collections import namedtuple

from _firedrill import engine
from _firedrill.arguments import backquoted, leaves_out

from pyspark.errors import AnalysisException
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.session import SparkSession
from pyspark.sql.types import StructType
from pyspark.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CatalogMetadata = namedtuple("CatalogMetadata", "name description")
Database = namedtuple("Database", "name catalog description locationUri")
Column = namedtuple("Column", "name description dataType nullable isPartition isBucket isCluster")


class Table(namedtuple("Table", "name catalog namespace description tableType isTemporary")):
    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace else None


def _path(name: str | None, database: str | None = None) -> list[str]:
    return [
        part for text in (database, name) if text is not None for part in engine.ask("parse_name", text=text)
    ]


def _quoted(name: str, database: str | None = None) -> str:
    return ".".join(map(backquoted, _path(name, database)))


def _ask(what: str, path: list[str]) -> Any:
    return engine.ask("catalog", what=what, name=path)


def _matches(name: str, pattern: str | None) -> bool:
    import re

    return pattern is None or any(
        re.fullmatch(each.strip().replace("*", ".*"), name, re.I) for each in pattern.split("|")
    )


@leaves_out("createExternalTable getFunction listFunctions recoverPartitions refreshByPath")
class Catalog:
    def __init__(self, sparkSession: SparkSession) -> None:
        self._session = sparkSession

    def currentCatalog(self) -> str:
        return str(_ask("database", [])[0])

    def setCurrentCatalog(self, catalogName: str) -> None:
        self._session.sql(f"SET CATALOG {_quoted(catalogName)}")

    def listCatalogs(self, pattern: str | None = None) -> list[CatalogMetadata]:
        names = [row[0] for row in self._session.sql("SHOW CATALOGS").collect()]
        return [CatalogMetadata(name, None) for name in names if _matches(name, pattern)]

    def currentDatabase(self) -> str:
        return str(_ask("database", [])[1])

    def setCurrentDatabase(self, dbName: str) -> None:
        self._session.sql(f"USE {_quoted(dbName)}")

    def getDatabase(self, dbName: str) -> Database:
        catalog, name, location, comment = _ask("database", _path(dbName))
        return Database(name, catalog, comment, location)

    def listDatabases(self, pattern: str | None = None) -> list[Database]:
        names = [row[0] for row in self._session.sql("SHOW DATABASES").collect()]
        return [self.getDatabase(name) for name in names if _matches(name, pattern)]

    def databaseExists(self, dbName: str) -> bool:
        try:
            self.getDatabase(dbName)
        except AnalysisException:
            return False
        return True

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        tables = []
        for name, database, kind, comment in _ask("tables", _path(dbName)):
            is_temporary = kind == "TEMPORARY"
            catalog = None if is_temporary else _ask("database", _path(dbName))[0]
            if _matches(name, pattern):
                tables.append(
                    Table(name, catalog, [database] if database else [], comment or None, kind, is_temporary)
                )
        return tables

    def getTable(self, tableName: str) -> Table:
        self._session.table(tableName)  # For the error if there is none.
        *database, name = _path(tableName)
        tables = self.listTables(".".join(map(backquoted, database)) or None)
        found = [table for table in tables if table.name.lower() == name.lower()]
        return found[0] if database else found[-1]  # A temporary view hides a table.

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        return bool(_ask("exists", _path(tableName, dbName)))

    def listColumns(self, tableName: str, dbName: str | None = None) -> list[Column]:
        schema = self._session.table(_quoted(tableName, dbName)).schema
        partitions = _ask("partition_columns", _path(tableName, dbName))
        return [
            Column(
                f.name,
                f.metadata.get("comment"),
                f.dataType.simpleString(),
                f.nullable,
                f.name in partitions,
                False,
                False,
            )
            for f in schema
        ]

    def createTable(
        self,
        tableName: str,
        path: str | None = None,
        source: str | None = None,
        schema: StructType | None = None,
        description: str | None = None,
        **options: str,
    ) -> DataFrame:
        def text(value: object) -> str:
            return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'") + "'"

        settings = ", ".join(f"{text(key)} {text(value)}" for key, value in options.items())
        clauses = (
            f"({schema.toDDL()})" if schema else "",
            f"USING {_quoted(source or 'parquet')}",
            f"OPTIONS ({settings})" if settings else "",
            f"COMMENT {text(description)}" if description else "",
            f"LOCATION {text(path)}" if path else "",
        )
        self._session.sql(f"CREATE TABLE {_quoted(tableName)} {' '.join(clauses)}")
        return self._session.table(tableName)

    def functionExists(self, functionName: str, dbName: str | None = None) -> bool:
        return functionName.lower() in map(str.lower, _ask("functions", []))

    def dropTempView(self, viewName: str) -> bool:
        return bool(_ask("drop_view", [viewName]))

    def dropGlobalTempView(self, viewName: str) -> bool:
        return bool(_ask("drop_view", ["global_temp", viewName]))

    def isCached(self, tableName: str) -> bool:
        return self._session.table(tableName).storageLevel != StorageLevel.NONE

    def cacheTable(self, tableName: str, storageLevel: StorageLevel | None = None) -> None:
        self._session.table(tableName).persist(storageLevel or StorageLevel.MEMORY_AND_DISK_DESER)

    def uncacheTable(self, tableName: str) -> None:
        self._session.sql(f"UNCACHE TABLE {_quoted(tableName)}")

    def clearCache(self) -> None:
        self._session.sql("CLEAR CACHE")

    def refreshTable(self, tableName: str) -> None:
        self._session.sql(f"REFRESH TABLE {_quoted(tableName)}")
