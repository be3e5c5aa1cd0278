from __future__ import annotations

import builtins

from _firedrill import engine
from _firedrill.arguments import leaves_out, value_error

from pyspark import __version__
from pyspark.conf import SparkConf
from pyspark.errors.exceptions.base import driver_only_error, not_supported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from pyspark.broadcast import Broadcast
    from pyspark.rdd import RDD


@leaves_out(
    "_gateway _jsc _jvm accumulator addArchive addFile addJobTag addPyFile binaryFiles binaryRecords "
    "cancelAllJobs cancelJobGroup hadoopFile hadoopRDD newAPIHadoopFile newAPIHadoopRDD pickleFile runJob "
    "sequenceFile statusTracker wholeTextFiles"
)
class SparkContext:
    _active_spark_context: SparkContext | None = None
    version = __version__
    uiWebUrl = None

    def __init__(
        self, master: str | None = None, appName: str | None = None, conf: SparkConf | None = None
    ) -> None:
        if SparkContext._active_spark_context is not None:
            raise value_error("MULTIPLE_CONTEXTS", "Cannot run multiple SparkContexts at once.")
        settings = dict(conf.getAll() if conf else ())
        if master:
            settings["spark.master"] = master
        if appName:
            settings["spark.app.name"] = appName
        engine.call("open_session", settings=settings)
        SparkContext._active_spark_context = self
        self._checkpoint_folder: str | None = None
        self._properties: dict[str, str | None] = {}

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        return cls._active_spark_context or cls(conf=conf)

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __reduce__(self) -> str:
        raise driver_only_error()

    def __enter__(self) -> SparkContext:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        if SparkContext._active_spark_context is self:
            SparkContext._active_spark_context = None
            engine.call("stop_session")

    def _setting(self, key: str, default: str) -> str:
        return str(engine.ask("get_conf", key=key)["value"] or default)

    @property
    def appName(self) -> str:
        return self._setting("spark.app.name", "pyspark-shell")

    @property
    def master(self) -> str:
        return self._setting("spark.master", "local[*]")

    @property
    def applicationId(self) -> str:
        return self._setting("spark.app.id", "local-0")

    @property
    def defaultParallelism(self) -> int:
        return int(engine.ask("context")["default_parallelism"])

    @property
    def defaultMinPartitions(self) -> int:
        return min(self.defaultParallelism, 2)

    def getConf(self) -> SparkConf:
        return (
            SparkConf()
            .setAppName(self.appName)
            .setMaster(self.master)
            .setAll(engine.ask("list_conf").items())
        )

    @property
    def _conf(self) -> SparkConf:
        return self.getConf()

    def setLogLevel(self, logLevel: str) -> None:
        """There is no JVM log to turn down."""

    def setJobDescription(self, value: str | None) -> None:
        self.setLocalProperty("spark.job.description", value)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        self.setLocalProperty("spark.jobGroup.id", groupId)
        self.setJobDescription(description)

    def setLocalProperty(self, key: str, value: str | None) -> None:
        self._properties[key] = value
        if key == "spark.job.description":
            engine.ask("set_job_description", text=value)

    def getLocalProperty(self, key: str) -> str | None:
        return self._properties.get(key)

    def setCheckpointDir(self, dirName: str) -> None:
        self._checkpoint_folder = dirName

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_folder

    def broadcast(self, value: object) -> Broadcast:
        from _firedrill import python_functions

        from pyspark.broadcast import Broadcast

        return Broadcast(python_functions.pickled(value))

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        from pyspark.rdd import RDD

        return RDD._of_objects(self, c, numSlices or self.defaultParallelism)

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        numbers = builtins.range(0, start, step) if end is None else builtins.range(start, end, step)
        return self.parallelize(numbers, numSlices)

    def emptyRDD(self) -> RDD:
        from pyspark.rdd import RDD

        return RDD._of_objects(self, [], 0)

    def union(self, rdds: list[RDD]) -> RDD:
        first, *others = rdds
        for other in others:
            first = first.union(other)
        return first

    def textFile(self, name: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        from pyspark.sql.session import SparkSession

        if minPartitions is not None or not use_unicode:
            raise not_supported("SparkContext.textFile with minPartitions or use_unicode")
        return SparkSession(self).read.text(name.split(",")).rdd.map(lambda row: row[0])
