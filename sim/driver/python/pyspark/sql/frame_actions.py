"""The half of DataFrame that describes a plan or runs it. The transformations are in dataframe.py."""

from __future__ import annotations

from _firedrill import callers, engine, wire
from _firedrill.arguments import require, value_error, wrong_type
from _firedrill.literals import literal

from pyspark.errors.exceptions.base import not_supported
from pyspark.errors.exceptions.captured import IllegalArgumentException
from pyspark.sql.types import StructType
from pyspark.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pyspark.rdd import RDD
    from pyspark.sql.readwriter import DataFrameWriter
    from pyspark.sql.session import SparkSession
    from pyspark.sql.streaming import DataStreamWriter
    from pyspark.sql.types import Row

_MOST_ROWS = 2**31 - 17  # The longest array in a JVM.


def fetch(plan: engine.Plan, last: int | None = None) -> tuple[wire.Reader, StructType, int]:
    reply, payload = engine.exchange("collect", {"call": callers.program_call(), "plan": plan, "last": last})
    return wire.Reader(payload), StructType.fromJson(reply["schema"]), reply["rows"]


def collect(plan: engine.Plan, last: int | None = None) -> list[Row]:
    reader, schema, size = fetch(plan, last)
    return reader.rows(schema, size)


class FrameActions:
    def __init__(self, plan: engine.Plan, session: SparkSession) -> None:
        self._plan = plan
        self.sparkSession = session
        self.is_cached = False

    @property
    def _analysed(self) -> engine.Plan:
        return self._plan.analysed()

    def _step(self, kind: str, /, *others: FrameActions, **fields: Any) -> Self:
        plan = engine.transform(kind, self._plan, *(other._plan for other in others), **fields)
        return type(self)(plan, self.sparkSession)

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{name}: {data_type}' for name, data_type in self.dtypes)}]"

    @property
    def schema(self) -> StructType:
        return self._plan.schema()

    @property
    def columns(self) -> list[str]:
        return self._plan.names()

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(field.name, field.dataType.simpleString()) for field in self.schema]

    @property
    def isStreaming(self) -> bool:
        return bool(engine.ask("stream", what="is_streaming", plan=self._analysed))

    def printSchema(self, level: int | None = None) -> None:
        print(self.schema.treeString(level or 0))

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        if extended is not None and mode is not None:
            raise value_error("CANNOT_SET_TOGETHER", "extended and mode should not be set together.")
        require(extended, (bool, str, type(None)), "NOT_BOOL_OR_STR", "extended")
        require(mode, (str, type(None)), "NOT_STR", "mode")
        chosen = (mode or ("extended" if extended is True else extended or "simple")).lower()
        if chosen == "codegen":
            raise not_supported("explain('codegen')")
        if chosen not in ("simple", "extended", "cost", "formatted"):
            accepted = "'simple', 'extended', 'codegen', 'cost', 'formatted'"
            raise IllegalArgumentException(
                f"Unknown explain mode: {chosen}. Accepted explain modes are {accepted}."
            )
        print(engine.call("explain", plan=self._analysed, mode=chosen))

    def _inspect(self, what: str) -> Any:
        return engine.ask("inspect", plan=self._analysed, what=what)

    def inputFiles(self) -> list[str]:
        return list(self._inspect("input_files"))

    def isLocal(self) -> bool:
        return bool(self._inspect("is_local"))

    def sameSemantics(self, other: FrameActions) -> bool:
        require(other, FrameActions, "NOT_DATAFRAME", "other")
        return bool(self._inspect("fingerprint") == other._inspect("fingerprint"))

    def semanticHash(self) -> int:
        import zlib

        return zlib.crc32(self._inspect("fingerprint").encode()) - 2**31

    def _create_view(self, name: str, replace: bool, is_global: bool) -> None:
        engine.call("create_view", plan=self._analysed, name=name, replace=replace, is_global=is_global)

    def createTempView(self, name: str) -> None:
        self._create_view(name, replace=False, is_global=False)

    def createOrReplaceTempView(self, name: str) -> None:
        self._create_view(name, replace=True, is_global=False)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self._create_view(name, replace=False, is_global=True)

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self._create_view(name, replace=True, is_global=True)

    def cache(self) -> Self:
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        require(storageLevel, StorageLevel, "NOT_STORAGELEVEL", "storageLevel")
        engine.call("set_storage_level", plan=self._analysed, level=storageLevel._parts())
        self.is_cached = True
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        engine.call("set_storage_level", plan=self._analysed, level=None)
        self.is_cached = False
        return self

    @property
    def storageLevel(self) -> StorageLevel:
        parts = self._inspect("storage_level")
        return StorageLevel(*parts) if parts else StorageLevel.NONE

    def localCheckpoint(self, eager: bool = True, storageLevel: StorageLevel | None = None) -> Self:
        return type(self)(engine.Plan(engine.call("checkpoint", plan=self._analysed)), self.sparkSession)

    def checkpoint(self, eager: bool = True) -> Self:
        if self.sparkSession.sparkContext.getCheckpointDir() is None:
            from py4j.protocol import Py4JJavaError

            raise Py4JJavaError(
                "org.apache.spark.SparkException: Checkpoint directory has not been set in the SparkContext"
            )
        return self.localCheckpoint(eager)

    def limit(self, num: int) -> Self:
        return self._step("limit", count=literal(num))

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        if not isinstance(n, int) or isinstance(n, bool):
            raise wrong_type("NOT_INT", "n", n)
        require(vertical, bool, "NOT_BOOL", "vertical")
        try:
            width = 20 if truncate is True else max(int(truncate), 0)
        except ValueError:
            raise wrong_type("NOT_BOOL", "truncate", truncate) from None
        rows = min(max(n, 0), _MOST_ROWS)
        print(engine.call("show", plan=self._analysed, rows=rows, truncate=width, vertical=vertical), end="")

    def count(self) -> int:
        return int(engine.call("count", plan=self._analysed))

    def collect(self) -> list[Row]:
        return collect(self._analysed)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        return iter(self.collect())

    def take(self, num: int) -> list[Row]:
        return self.limit(num).collect()

    def tail(self, num: int) -> list[Row]:
        self.limit(num)  # For the same errors about the number.
        return collect(self._analysed, last=num)

    def head(self, n: int | None = None) -> Any:
        return next(iter(self.take(1)), None) if n is None else self.take(n)

    def first(self) -> Any:
        return self.head()

    def isEmpty(self) -> bool:
        return not self._step("project", items=[]).take(1)

    def toPandas(self) -> Any:
        from _firedrill import pandas_wire

        conf = self.sparkSession.conf
        return pandas_wire.Reading(conf._time_zone(), as_arrow_does=conf._uses_arrow()).frame(
            *fetch(self._analysed)
        )

    @property
    def rdd(self) -> RDD:
        from pyspark.rdd import RDD

        return RDD(self.sparkSession.sparkContext, self._analysed, holds_rows=True)

    def foreach(self, f: Callable[[Row], object]) -> None:
        self.rdd.foreach(f)

    def foreachPartition(self, f: Callable[[Iterator[Row]], object]) -> None:
        self.rdd.foreachPartition(f)

    @property
    def write(self) -> DataFrameWriter:
        from pyspark.sql.readwriter import DataFrameWriter

        return DataFrameWriter(self._analysed)

    @property
    def writeStream(self) -> DataStreamWriter:
        from pyspark.errors.exceptions.captured import AnalysisException
        from pyspark.sql.session import SparkSession
        from pyspark.sql.streaming import DataStreamWriter

        if not self.isStreaming:
            condition = "WRITE_STREAM_NOT_ALLOWED"
            raise AnalysisException(f"[{condition}] `writeStream` needs a streaming DataFrame.", condition)
        return DataStreamWriter(self._analysed, SparkSession.active())
