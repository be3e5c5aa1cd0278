"""How each kind of Python function is called in a worker."""

from __future__ import annotations

import collections
import pickle
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from pyspark.errors import PySparkRuntimeError
from pyspark.errors.exceptions.base import not_supported
from pyspark.sql.types import StructType
from pyspark.taskcontext import TaskContext

from _firedrill import inference, wire
from _firedrill.arguments import type_error

Result = tuple[int, bytes]  # The number of rows, and their columns.


class StoppedAtRow(Exception):
    """Its arguments are the result so far, then what the function raised for the next row."""


class Runner:
    def __init__(
        self,
        function: Callable[..., Any],
        result: Any,
        zone: str,
        keywords: tuple[str, ...] = (),
        **details: Any,
    ) -> None:
        self.function = _by_position(function, keywords) if keywords else function
        self.result = result
        self.zone = zone
        self.details = details

    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        raise NotImplementedError


def _by_position(function: Callable[..., Any], keywords: tuple[str, ...]) -> Callable[..., Any]:
    split = -len(keywords)
    return lambda *values: function(*values[:split], **dict(zip(keywords, values[split:], strict=True)))


class UnreadableResult(Exception):
    """The function succeeded, but Spark's JVM could not have unpickled what it returned."""


def _refuse_numpy(values: Collection[object]) -> None:
    if set(map(type, values)) <= inference.PLAIN_TYPES.keys():
        return
    for value in values:
        if isinstance(value, (list, tuple, dict)):
            _refuse_numpy(value.values() if isinstance(value, dict) else value)
        elif type(value).__module__ == "numpy":
            raise UnreadableResult(
                "net.razorvine.pickle.PickleException: expected zero arguments for construction of ClassDict "
                f"(for numpy.dtype). The UDF returned a numpy.{type(value).__name__}: convert it "
                "with .tolist()."
            )


class _RowRunner(Runner):
    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        function, values = self.function, []
        try:
            # Not comprehensions, since the rows before an error count. Python inlines a call without a star.
            if len(schema) == 1:
                for only in reader.column(schema[0].dataType, size):
                    values.append(function(only))
            elif len(schema) == 2:
                for first, second in reader.tuples(schema, size):
                    values.append(function(first, second))
            else:
                for arguments in reader.tuples(schema, size):
                    values.append(function(*arguments))
        except Exception as error:
            raise StoppedAtRow(len(values), wire.encode_column(self.result, values), error) from None
        if not self.details["is_strict"]:
            if "numpy" in sys.modules:
                _refuse_numpy(values)
            return size, wire.encode_column(self.result, values)
        # Arrow has conversions of its own in place of NULL, which are not followed.
        try:
            inference.verify(values, self.result, nullable=True)
        except (TypeError, ValueError) as error:
            raise not_supported(f"useArrow=True with results of another type ({error})") from None
        return size, wire.encode_rows(StructType().add("", self.result), list(zip(values)))


class _ObjectRunner(Runner):
    """An RDD's chain of functions. Objects between steps of a plan are a column of pickles."""

    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        task = TaskContext.get()
        assert task is not None
        given: Iterable[Any]
        if self.details["reads_rows"]:
            given = reader.rows(schema, size)
        else:
            given = map(pickle.loads, reader.column(schema[0].dataType, size))
        made = list(self.function(task.partitionId(), iter(given)))
        shape = self.details["shape"]
        if shape is not None:
            return len(made), shape.encode(made)
        return len(made), wire.encode_column(self.result[0].dataType, pickle_each(made))


def pickle_each(values: Iterable[object]) -> list[bytes]:
    def dumps(value: object) -> bytes:
        try:
            if type(value).__module__ != "__main__" and b"__main__" not in (plain := pickle.dumps(value)):
                return plain
        except (pickle.PicklingError, AttributeError):
            pass
        import cloudpickle  # Slower, but it carries classes that only the program defines.

        return bytes(cloudpickle.dumps(value))

    return list(map(dumps, values))


class _PandasRunner(Runner):
    def __init__(self, *arguments: Any, **details: Any) -> None:
        from _firedrill import pandas_wire

        super().__init__(*arguments, **details)
        self.reading = pandas_wire.Reading(self.zone, as_arrow_does=True)
        self.writing = pandas_wire.Writing(self.zone)

    def arguments(self, reader: wire.Reader, schema: StructType, size: int) -> list[Any]:
        return [self.reading.argument(reader, field.dataType, size) for field in schema]


class _SeriesRunner(_PandasRunner):
    _outputs: Iterator[Any] | None = None

    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        arguments = self.arguments(reader, schema, size)
        made = self._iterate(arguments, size) if self.details["iterates"] else self.function(*arguments)
        if not hasattr(made, "__len__"):
            message = (
                "Return type of the user-defined function should be pandas.Series, but is "
                f"{type(made).__name__}."
            )
            raise type_error("UDF_RETURN_TYPE", message)
        if len(made) != size:
            condition = "SCHEMA_MISMATCH_FOR_PANDAS_UDF"
            message = (
                f"Result vector from pandas_udf was not the required length: expected {size}, got "
                f"{len(made)}."
            )
            raise PySparkRuntimeError(f"[{condition}] {message}", condition)
        return size, self.writing.column(self.result, made)

    def _iterate(self, arguments: list[Any], size: int) -> Any:
        """The function lives on between batches, unless it asks for the next before it answers."""
        import pandas

        if self._outputs is None:
            self._waiting: collections.deque[Any] = collections.deque()
            self._outputs = iter(self.function(self._batches()))
        self._waiting.append(arguments[0] if len(arguments) == 1 else tuple(arguments))
        outputs = self._outputs
        parts: list[Any] = []
        while sum(len(each) for each in parts) < size and (part := next(outputs, None)) is not None:
            parts.append(part)
        return pandas.concat(parts) if parts else []

    def _batches(self) -> Iterator[Any]:
        while self._waiting:
            yield self._waiting.popleft()
        self._outputs = None


class _AggregateRunner(_PandasRunner):
    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        return 1, self.writing.column(self.result, [self.function(*self.arguments(reader, schema, size))])


class _GroupRunner(_PandasRunner):
    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        import inspect

        split = self.details["keys"]
        keys = self.reading.frame(reader, schema[:split], size)
        group = self.reading.frame(reader, schema[split:], size)
        if len(inspect.getfullargspec(self.function).args) == 2:
            return self.writing.frames(
                self.result, [self.function(tuple(keys.iloc[0, at] for at in range(split)), group)]
            )
        return self.writing.frames(self.result, [self.function(group)])


class _PartitionRunner(_PandasRunner):
    def run(self, reader: wire.Reader, schema: StructType, size: int) -> Result:
        whole = self.reading.frame(reader, schema, size)
        most = self.details["batch_rows"] if self.details["batch_rows"] > 0 else size + 1
        batches = (whole[at : at + most].reset_index(drop=True) for at in range(0, size, most))
        return self.writing.frames(self.result, list(self.function(batches)) if size else [])


KINDS: dict[str, type[Runner]] = {
    "row": _RowRunner,
    "pickled_partition": _ObjectRunner,
    "pandas_scalar": _SeriesRunner,
    "grouped_aggregate": _AggregateRunner,
    "grouped_map": _GroupRunner,
    "pandas_partition": _PartitionRunner,
}
