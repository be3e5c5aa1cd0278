from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import leaves_out, spread, value_error

from pyspark.errors.exceptions.base import not_supported
from pyspark.errors.exceptions.captured import AnalysisException, IllegalArgumentException
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.readwriter import DataFrameReader, _WithOptions
from pyspark.sql.streaming.query import StreamingQuery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

_SECONDS = {
    "millisecond": 0.001,
    "second": 1.0,
    "minute": 60.0,
    "hour": 3600.0,
    "day": 86400.0,
    "week": 604800.0,
}


def _interval_seconds(text: str) -> float:
    words = text.lower().removeprefix("interval").split()
    units = [_SECONDS.get(word.removesuffix("s"), 0.0) for word in words[1::2]]
    counts = [float(word) for word in words[::2] if word.replace(".", "", 1).isdecimal()]
    if not counts or not all(units) or 2 * len(counts) != len(words):
        raise IllegalArgumentException(f"Cannot read '{text}' as an interval such as '10 seconds'.")
    return sum(count * unit for count, unit in zip(counts, units, strict=True))


class DataStreamReader(DataFrameReader):
    def _open(self, **source: object) -> int:
        handle: int = engine.call("stream", b"", what="read", **source)
        return handle

    def table(self, tableName: str) -> DataFrame:
        handle = engine.call("stream", what="read_table", table=tableName, options=self._options)
        return DataFrame(engine.Plan(handle), self._session)


@leaves_out("clusterBy foreach")
class DataStreamWriter(_WithOptions):
    def __init__(self, plan: engine.Plan, session: Any) -> None:
        super().__init__()
        self._plan = plan
        self._session = session
        self._name: str | None = None
        self._partition_by: list[str] = []
        self._trigger: str | float = 0.0
        self._function: Callable[[DataFrame, int], object] | None = None

    def outputMode(self, outputMode: str) -> Self:
        """Without state, an update is an append."""
        if outputMode.lower() not in ("append", "update"):
            raise not_supported(f"stateful streaming (the output mode {outputMode})")
        return self

    def partitionBy(self, *cols: Any) -> Self:
        self._partition_by = spread(cols)
        return self

    def queryName(self, queryName: str) -> Self:
        self._name = queryName
        return self

    def trigger(
        self,
        *,
        processingTime: str | None = None,
        once: bool | None = None,
        continuous: str | None = None,
        availableNow: bool | None = None,
    ) -> Self:
        if sum(map(bool, (processingTime, once, continuous, availableNow))) != 1:
            raise value_error("ONLY_ALLOW_SINGLE_TRIGGER", "Only a single trigger is allowed.")
        if continuous:
            raise not_supported("continuous processing")
        self._trigger = (
            _interval_seconds(processingTime) if processingTime else "once" if once else "availableNow"
        )
        return self

    def foreachBatch(self, func: Callable[[DataFrame, int], object]) -> Self:
        self._function = func
        return self

    def _configure(self, format: str | None, mode: str | None, partitionBy: Any, name: str | None) -> Self:
        self._name = name or self._name
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        return self.format(format or self._format).outputMode(mode or "append")

    def _checkpoint(self) -> str:
        if "checkpointlocation" in self._options:
            return self._options["checkpointlocation"]
        folder = engine.ask("get_conf", key="spark.sql.streaming.checkpointLocation")["value"]
        if folder or self._function or self._format in ("console", "noop"):
            return f"{folder}/{self._name}" if folder and self._name else ""
        raise AnalysisException(
            'checkpointLocation must be specified, through option("checkpointLocation", ...).'
        )

    def _start(self, table: str | None) -> StreamingQuery:
        function, format, options, partition_by = (
            self._function,
            self._format,
            dict(self._options),
            self._partition_by,
        )
        if not function and format not in ("delta", "parquet", "csv", "json", "text", "console", "noop"):
            raise not_supported(f"the streaming sink `{format}`")
        if not (function or table or "path" in options or format in ("console", "noop")):
            raise IllegalArgumentException("'path' is not specified.")

        def sink(plan: engine.Plan, batch_id: int, query_id: str) -> None:
            batch = DataFrame(plan, self._session)
            if function:
                function(batch, batch_id)
            elif format == "console":
                print(f"{'-' * 43}\nBatch: {batch_id}\n{'-' * 43}")
                batch.show(int(options.get("numrows", 20)), options.get("truncate", "true").lower() == "true")
            else:
                # By these two a table knows a batch that it has already.
                writer = batch.write.options(**options).options(txnAppId=query_id, txnVersion=batch_id)
                (writer.saveAsTable if table else writer.save)(
                    table or options.get("path", ""), format, "append", partition_by
                )

        checkpoint = self._checkpoint()
        query = StreamingQuery(self._plan, sink, self._name, checkpoint, self._trigger)
        if table and not query._failure and not self._session.catalog.tableExists(table):
            empty = self._session.createDataFrame([], self._plan.schema())
            empty.write.options(**options).saveAsTable(table, format, "append", partition_by)
        return query

    def start(
        self,
        path: str | None = None,
        format: str | None = None,
        outputMode: str | None = None,
        partitionBy: Any = None,
        queryName: str | None = None,
        **options: object,
    ) -> StreamingQuery:
        if path is not None:
            self.option("path", path)
        return self._configure(format, outputMode, partitionBy, queryName).options(**options)._start(None)

    def toTable(
        self,
        tableName: str,
        format: str | None = None,
        outputMode: str | None = None,
        partitionBy: Any = None,
        queryName: str | None = None,
        **options: object,
    ) -> StreamingQuery:
        return (
            self._configure(format, outputMode, partitionBy, queryName).options(**options)._start(tableName)
        )

    table = toTable
