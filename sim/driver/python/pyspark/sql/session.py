from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import leaves_out, require, setting_text, type_error
from _firedrill.literals import literal

from pyspark import __version__
from pyspark.conf import SparkConf
from pyspark.context import SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.errors.exceptions.base import driver_only_error
from pyspark.sql.column import valued
from pyspark.sql.conf import RuntimeConfig
from pyspark.sql.dataframe import DataFrame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyspark.sql.catalog import Catalog
    from pyspark.sql.readwriter import DataFrameReader
    from pyspark.sql.streaming import DataStreamReader, StreamingQueryManager
    from pyspark.sql.tvf import TableValuedFunction
    from pyspark.sql.udf import UDFRegistration


@leaves_out("create remote")
class Builder:
    def __init__(self) -> None:
        self._options: dict[str, object] = {}

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: dict[str, object] | None = None,
    ) -> Builder:
        self._options.update(conf.getAll() if conf else map or ({} if key is None else {key: value}))
        return self

    def master(self, master: str) -> Builder:
        return self.config("spark.master", master)

    def appName(self, name: str) -> Builder:
        return self.config("spark.app.name", name)

    def enableHiveSupport(self) -> Builder:
        """Tables live in the run's own catalog either way."""
        return self

    def getOrCreate(self) -> SparkSession:
        options = {key: value for key, value in self._options.items() if value is not None}
        context = SparkContext._active_spark_context
        if context is None:
            return SparkSession(SparkContext(conf=SparkConf().setAll(options.items())))
        for key, value in options.items():
            engine.ask("set_conf", key=key, value=setting_text(value), skip_static=True)
        return SparkSession.getActiveSession() or SparkSession(context)


class _FreshBuilder:
    def __get__(self, instance: object, owner: type) -> Builder:
        return Builder()


@leaves_out(
    "_jsc _jsparkSession _jvm addArtifact addArtifacts addTag client dataSource interruptAll newSession "
    "profile udtf"
)
class SparkSession:
    Builder = Builder
    builder = _FreshBuilder()
    version = __version__
    conf = RuntimeConfig()
    _active: SparkSession | None = None

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext = self._sc = sparkContext
        if SparkSession.getActiveSession() is None:
            SparkSession._active = self

    @classmethod
    def getActiveSession(cls) -> SparkSession | None:
        session = SparkSession._active
        return session if session and session.sparkContext is SparkContext._active_spark_context else None

    @classmethod
    def active(cls) -> SparkSession:
        session = cls.getActiveSession()
        if session is None:
            condition = "NO_ACTIVE_OR_DEFAULT_SESSION"
            raise PySparkRuntimeError(f"[{condition}] No active or default Spark session found.", condition)
        return session

    def __repr__(self) -> str:
        return "<pyspark.sql.session.SparkSession object>"  # Without the address, which no seed decides.

    def __reduce__(self) -> str:
        raise driver_only_error()

    def __enter__(self) -> SparkSession:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.sparkContext.stop()

    @property
    def read(self) -> DataFrameReader:
        from pyspark.sql.readwriter import DataFrameReader

        return DataFrameReader(self)

    @property
    def readStream(self) -> DataStreamReader:
        from pyspark.sql.streaming import DataStreamReader

        return DataStreamReader(self)

    @property
    def streams(self) -> StreamingQueryManager:
        from pyspark.sql.streaming import StreamingQueryManager

        return StreamingQueryManager()

    @property
    def catalog(self) -> Catalog:
        from pyspark.sql.catalog import Catalog

        return Catalog(self)

    @property
    def udf(self) -> UDFRegistration:
        from pyspark.sql.udf import UDFRegistration

        return UDFRegistration()

    @property
    def tvf(self) -> TableValuedFunction:
        from pyspark.sql.tvf import TableValuedFunction

        return TableValuedFunction(self)

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        numbers = [0, start, step] if end is None else [start, end, step]
        if numPartitions is not None:
            numbers.append(numPartitions)
        arguments = [literal(int(number)) for number in numbers]
        return DataFrame(engine.transform("table_function", name="range", arguments=arguments), self)

    def table(self, tableName: str) -> DataFrame:
        require(tableName, str, "NOT_STR", "tableName")
        return DataFrame(engine.transform("table", name=tableName), self)

    def sql(self, sqlQuery: str, args: dict[str, Any] | list[Any] | None = None, **kwargs: Any) -> DataFrame:
        if kwargs:
            from _firedrill.sql_format import formatted

            with formatted(self, sqlQuery, kwargs) as text:
                return self.sql(text, args)
        if not isinstance(args, (dict, list, type(None))):
            raise type_error("INVALID_TYPE", f"Argument `args` should not be a {type(args).__name__}.")
        named = {name: valued(value) for name, value in args.items()} if isinstance(args, dict) else {}
        positional = [valued(value) for value in args] if isinstance(args, list) else []
        return DataFrame(
            engine.Plan(engine.call("sql", text=sqlQuery, named=named, positional=positional)), self
        )

    def createDataFrame(
        self, data: Any, schema: Any = None, samplingRatio: float | None = None, verifySchema: bool = True
    ) -> DataFrame:
        from _firedrill import creation

        return creation.create_frame(self, data, schema, samplingRatio, verifySchema)
