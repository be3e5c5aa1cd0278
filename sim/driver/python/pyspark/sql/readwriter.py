from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import is_a, leaves_out, require, setting_text, spread
from _firedrill.data_sources import stored_format

from pyspark.errors.exceptions.base import not_supported
from pyspark.errors.exceptions.captured import AnalysisException, IllegalArgumentException
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.types import StructType
from pyspark.sql.types.parsing import as_struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pyspark.sql.session import SparkSession

# The options that each method takes as arguments, in PySpark's order.
_READ_TEXT = "wholetext lineSep pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter"
_READ_CSV = (
    "sep encoding quote escape comment header inferSchema ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace "
    "nullValue nanValue positiveInf negativeInf dateFormat timestampFormat maxColumns maxCharsPerColumn "
    "maxMalformedLogPerPartition mode columnNameOfCorruptRecord multiLine charToEscapeQuoteEscaping "
    "samplingRatio enforceSchema emptyValue locale lineSep pathGlobFilter recursiveFileLookup "
    "modifiedBefore modifiedAfter unescapedQuoteHandling"
)
_READ_JSON = (
    "primitivesAsString prefersDecimal allowComments allowUnquotedFieldNames allowSingleQuotes "
    "allowNumericLeadingZero allowBackslashEscapingAnyCharacter mode columnNameOfCorruptRecord dateFormat "
    "timestampFormat multiLine allowUnquotedControlChars lineSep samplingRatio dropFieldIfAllNull encoding "
    "locale pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter allowNonNumericNumbers "
    "useUnsafeRow"
)
_WRITE_CSV = (
    "compression sep quote escape header nullValue escapeQuotes quoteAll dateFormat timestampFormat "
    "ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace charToEscapeQuoteEscaping encoding emptyValue lineSep"
)
_WRITE_JSON = "compression dateFormat timestampFormat lineSep encoding ignoreNullFields"
_SAVE_MODES = ("overwrite", "append", "ignore", "error", "errorifexists", "default")


class _WithOptions:
    def __init__(self) -> None:
        self._format = str(engine.ask("get_conf", key="spark.sql.sources.default")["value"]).lower()
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        self._format = source.lower()
        return self

    def option(self, key: str, value: object) -> Self:
        text = setting_text(value)
        if text is None:
            self._options.pop(key.lower(), None)
        else:
            self._options[key.lower()] = text
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            self.option(key, value)
        return self

    def _called_as(
        self, method: str, parameters: str, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> Self:
        names = parameters.split()
        where = f"{type(self).__name__}.{method}()"
        if len(args) > len(names):
            raise TypeError(f"{where} got too many positional arguments")
        if unknown := [name for name in kwargs if name not in names]:
            raise TypeError(f"{where} got an unexpected keyword argument '{unknown[0]}'")
        given = dict(zip(names, args, strict=False)) | kwargs
        return self.format(method).options(
            **{name: value for name, value in given.items() if value is not None}
        )


@leaves_out("jdbc orc xml")
class DataFrameReader(_WithOptions):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._session = spark
        self._schema: StructType | None = None

    def schema(self, schema: StructType | str) -> Self:
        self._schema = as_struct(schema)
        return self

    def load(
        self, path: Any = None, format: str | None = None, schema: Any = None, **options: object
    ) -> DataFrame:
        if format is not None:
            self.format(format)
        if schema is not None:
            self.schema(schema)
        self.options(**options)
        texts = None
        if is_a(path, "pyspark.rdd", "RDD"):
            if self._format not in ("csv", "json"):
                raise not_supported(f"reading {self._format} from an RDD")
            path, texts = None, [str(item) for item in path.collect()]
        settings = dict(self._options)
        paths = [] if path is None else spread([path])
        if "path" in settings:
            paths.insert(0, settings.pop("path"))
        for each in paths:
            require(each, str, "NOT_STR_OR_LIST_OF_RDD", "path")
        known = None if self._schema is None else self._schema.jsonValue()
        handle = self._open(
            format=stored_format(self._format),
            paths=paths,
            options=settings,
            schema=known,
            texts=texts,
        )
        return DataFrame(engine.Plan(handle), self._session)

    def _open(self, **source: object) -> int:
        handle: int = engine.call("read", b"", **source)
        return handle

    def parquet(self, *paths: str, **options: object) -> DataFrame:
        return self.load(list(paths), "parquet", None, **options)

    def csv(self, path: Any, schema: Any = None, *args: object, **kwargs: object) -> DataFrame:
        return self._called_as("csv", _READ_CSV, args, kwargs).load(path, schema=schema)

    def json(self, path: Any, schema: Any = None, *args: object, **kwargs: object) -> DataFrame:
        return self._called_as("json", _READ_JSON, args, kwargs).load(path, schema=schema)

    def text(self, paths: Any, *args: object, **kwargs: object) -> DataFrame:
        return self._called_as("text", _READ_TEXT, args, kwargs).load(paths)

    def table(self, tableName: str) -> DataFrame:
        if self._options.keys() & {"versionasof", "timestampasof", "readchangefeed"}:
            raise not_supported("time travel and change feeds by a table's name")
        return self._session.table(tableName)


@leaves_out("bucketBy clusterBy jdbc orc sortBy xml")
class DataFrameWriter(_WithOptions):
    def __init__(self, plan: engine.Plan) -> None:
        super().__init__()
        self._plan = plan
        self._mode = "error"
        self._partition_by: list[str] = []

    def mode(self, saveMode: str | None) -> Self:
        if saveMode is not None and saveMode.lower() not in _SAVE_MODES:
            accepted = ", ".join(map(repr, _SAVE_MODES))
            raise AnalysisException(
                f'[INVALID_SAVE_MODE] The specified save mode "{saveMode}" is invalid. Valid save '
                f"modes include {accepted}.",
                "INVALID_SAVE_MODE",
            )
        self._mode = (saveMode or self._mode).lower()
        return self

    def partitionBy(self, *cols: Any) -> Self:
        self._partition_by = spread(cols)
        return self

    def _configured(
        self, format: str | None, mode: str | None, partitionBy: Any, options: dict[str, object]
    ) -> Self:
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        return self.format(format or self._format).mode(mode).options(**options)

    def _write(self, path: str | None, **table: object) -> None:
        options = dict(self._options)
        optional_path = options.pop("path", "")
        require(path, (str, type(None)), "NOT_STR", "path")
        if not (path or optional_path or table) and self._format != "noop":
            raise IllegalArgumentException("Expected exactly one path to be specified, but got: ")
        engine.call(
            "write",
            b"",
            plan=self._plan,
            format=stored_format(self._format),
            path=path or optional_path,
            mode=self._mode,
            options=options,
            partition_by=self._partition_by,
            **table,
        )

    def save(
        self,
        path: str | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: Any = None,
        **options: object,
    ) -> None:
        self._configured(format, mode, partitionBy, options)._write(path)

    def saveAsTable(
        self,
        name: str,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: Any = None,
        **options: object,
    ) -> None:
        self._configured(format, mode, partitionBy, options)._write(None, table=name)

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        if self._partition_by:
            raise AnalysisException("insertInto() can't be used together with partitionBy().")
        if overwrite is not None:
            self.mode("overwrite" if overwrite else "append")
        self._write(None, table=tableName, insert=True)

    def parquet(
        self, path: str, mode: str | None = None, partitionBy: Any = None, compression: str | None = None
    ) -> None:
        self._called_as("parquet", "compression", (compression,), {}).save(path, None, mode, partitionBy)

    def csv(self, path: str, mode: str | None = None, *args: object, **kwargs: object) -> None:
        self._called_as("csv", _WRITE_CSV, args, kwargs).save(path, mode=mode)

    def json(self, path: str, mode: str | None = None, *args: object, **kwargs: object) -> None:
        self._called_as("json", _WRITE_JSON, args, kwargs).save(path, mode=mode)

    def text(self, path: str, compression: str | None = None, lineSep: str | None = None) -> None:
        self._called_as("text", "compression lineSep", (compression, lineSep), {}).save(path)
