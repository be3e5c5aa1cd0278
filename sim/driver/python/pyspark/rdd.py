"""The RDD operations that need no shuffle. An RDD is a plan and a function over each partition."""

from __future__ import annotations

import collections
import copy
import functools
import itertools
import operator
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _firedrill import creation, engine, python_functions, runners, wire
from _firedrill.arguments import leaves_out, value_error
from _firedrill.literals import literal
from py4j.protocol import Py4JJavaError

from pyspark.context import SparkContext
from pyspark.errors import PythonException
from pyspark.errors.exceptions.base import driver_only_error, not_supported
from pyspark.sql import types as T
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.frame_actions import collect
from pyspark.sql.session import SparkSession
from pyspark.storagelevel import StorageLevel

PartitionFunction = Callable[[int, Iterator[Any]], Iterable[Any]]
_PICKLES = T.StructType([T.StructField("value", T.BinaryType())])
_ROWS_FOR_INFERENCE = 100


def _unchanged(index: int, items: Iterator[Any]) -> Iterator[Any]:
    return items


@leaves_out(
    "aggregateByKey barrier cartesian checkpoint cogroup combineByKey countApprox countApproxDistinct "
    "distinct foldByKey fullOuterJoin groupBy groupByKey groupWith histogram intersection join "
    "leftOuterJoin localCheckpoint partitionBy pipe randomSplit reduceByKey repartition "
    "repartitionAndSortWithinPartitions rightOuterJoin sample sampleByKey saveAsPickleFile "
    "saveAsSequenceFile saveAsTextFile sortBy sortByKey stats stdev subtract subtractByKey takeSample "
    "toDebugString variance zip"
)
class RDD:
    def __init__(
        self,
        context: SparkContext,
        plan: engine.Plan,
        holds_rows: bool = False,
        function: PartitionFunction = _unchanged,
    ) -> None:
        self.context = self.ctx = context
        self._source = plan
        self._holds_rows = holds_rows  # Else its one column holds pickles.
        self._function = function
        self._pickles: engine.Plan | None = None
        self.is_cached = False

    @staticmethod
    def _of_objects(context: SparkContext, given: Iterable[Any], slices: int) -> RDD:
        pickles = runners.pickle_each(given)
        sizes = creation.slice_sizes(len(pickles), slices, batched=not isinstance(given, range))
        return RDD(
            context,
            creation.existing_rows(
                _PICKLES, wire.encode_column(T.BinaryType(), pickles), len(pickles), sizes
            ),
        )

    def __class_getitem__(cls, item: object) -> type[RDD]:
        return cls

    def __reduce__(self) -> str:
        raise driver_only_error()

    def __repr__(self) -> str:
        return f"PythonRDD[{self._source.handle}]"

    def _computed(self, shape: creation.RowShape | None) -> engine.Plan:
        schema = _PICKLES if shape is None else shape.schema
        details = {"reads_rows": self._holds_rows, "shape": shape}
        function = python_functions.define_table_function(
            "pickled_partition", self._function, schema, **details
        )
        return engine.transform("map_in_python", self._source, function=function)

    def _as_pickles(self) -> engine.Plan:
        if self._pickles is None:
            is_ready = self._function is _unchanged and not self._holds_rows
            self._pickles = self._source if is_ready else self._computed(None)
        return self._pickles

    def _as_rows(self, schema: Any, ratio: float | None, verifies: bool) -> engine.Plan:
        if isinstance(schema, T.DataType):
            return self._computed(creation.RowShape(schema, (), verifies))
        sample = self.collect() if ratio else [self.first()]
        try:
            shape = creation.RowShape(schema, sample, verifies)
        except ValueError:  # The first row has a NULL.
            shape = creation.RowShape(schema, self.take(_ROWS_FOR_INFERENCE), verifies)
        return self._computed(shape)

    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> DataFrame:
        return SparkSession.builder.getOrCreate().createDataFrame(self, schema, sampleRatio)

    def mapPartitionsWithIndex(self, f: PartitionFunction, preservesPartitioning: bool = False) -> RDD:
        if self.is_cached:
            return RDD(self.context, self._as_pickles(), function=f)
        before = self._function
        return RDD(
            self.context,
            self._source,
            self._holds_rows,
            lambda index, items: f(index, iter(before(index, items))),
        )

    def mapPartitions(
        self, f: Callable[[Iterator[Any]], Iterable[Any]], preservesPartitioning: bool = False
    ) -> RDD:
        return self.mapPartitionsWithIndex(lambda index, items: f(items))

    # Generators, unlike map() and filter(), do not take a StopIteration from `f` for the partition's end.
    def map(self, f: Callable[[Any], Any], preservesPartitioning: bool = False) -> RDD:
        return self.mapPartitions(lambda items: (f(item) for item in items))

    def flatMap(self, f: Callable[[Any], Iterable[Any]], preservesPartitioning: bool = False) -> RDD:
        return self.mapPartitions(lambda items: (each for item in items for each in f(item)))

    def filter(self, f: Callable[[Any], object]) -> RDD:
        return self.mapPartitions(lambda items: (item for item in items if f(item)))

    def glom(self) -> RDD:
        return self.mapPartitions(lambda items: [list(items)])

    def keys(self) -> RDD:
        return self.map(operator.itemgetter(0))

    def values(self) -> RDD:
        return self.map(operator.itemgetter(1))

    def keyBy(self, f: Callable[[Any], Any]) -> RDD:
        return self.map(lambda item: (f(item), item))

    def mapValues(self, f: Callable[[Any], Any]) -> RDD:
        return self.map(lambda pair: (pair[0], f(pair[1])))

    def flatMapValues(self, f: Callable[[Any], Iterable[Any]]) -> RDD:
        return self.flatMap(lambda pair: ((pair[0], value) for value in f(pair[1])))

    def zipWithIndex(self) -> RDD:
        starts = [0, *itertools.accumulate(self._sizes())]
        return self.mapPartitionsWithIndex(lambda index, items: zip(items, itertools.count(starts[index])))

    def zipWithUniqueId(self) -> RDD:
        step = self.getNumPartitions()
        return self.mapPartitionsWithIndex(lambda index, items: zip(items, itertools.count(index, step)))

    def union(self, other: RDD) -> RDD:
        return RDD(
            self.context,
            engine.transform(
                "set_operation", self._as_pickles(), other._as_pickles(), form="union", all=True
            ),
        )

    __add__ = union

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> RDD:
        if shuffle:
            raise not_supported("RDD.coalesce with a shuffle")
        return RDD(
            self.context,
            engine.transform("repartition", self._as_pickles(), form="coalesce", partitions=numPartitions),
        )

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> RDD:
        engine.call("set_storage_level", plan=self._as_pickles(), level=storageLevel._parts())
        self.is_cached = True
        return self

    def cache(self) -> RDD:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> RDD:
        engine.call("set_storage_level", plan=self._as_pickles(), level=None)
        self.is_cached = False
        return self

    def getNumPartitions(self) -> int:
        return int(engine.call("partition_count", plan=self._source))

    def _fetch(self, most: int | None) -> list[Any]:
        as_rows = self._holds_rows and self._function is _unchanged and not self.is_cached
        plan = self._source if as_rows else self._as_pickles()
        try:
            rows = collect(plan if most is None else engine.transform("limit", plan, count=literal(most)))
        except PythonException as error:  # Only DataFrame actions convert it.
            raise Py4JJavaError(f"org.apache.spark.api.python.PythonException: {error}") from None
        return list(rows) if as_rows else [pickle.loads(row[0]) for row in rows]

    def collect(self) -> list[Any]:
        return self._fetch(None)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        return iter(self.collect())

    def take(self, num: int) -> list[Any]:
        # Cut short within each partition too, so that an item past those wanted cannot fail.
        is_plain = self._function is _unchanged
        return (self if is_plain else self.mapPartitions(lambda items: itertools.islice(items, num)))._fetch(
            num
        )

    def first(self) -> Any:
        for item in self.take(1):
            return item
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def _sizes(self) -> list[int]:
        return self.mapPartitions(lambda items: [sum(1 for _ in items)]).collect()

    def count(self) -> int:
        return sum(self._sizes())

    def foreach(self, f: Callable[[Any], object]) -> None:
        self.map(f).count()

    def foreachPartition(self, f: Callable[[Iterator[Any]], Any]) -> None:
        self.mapPartitions(lambda items: made if isinstance(made := f(items), Iterator) else ()).count()

    def reduce(self, f: Callable[[Any, Any], Any]) -> Any:
        parts = self.mapPartitions(
            lambda items: (functools.reduce(f, items, first) for first in items)
        ).collect()
        if not parts:
            raise value_error("CANNOT_REDUCE_EMPTY_RDD", "Can not reduce() empty RDD")
        return functools.reduce(f, parts)

    def aggregate(
        self, zeroValue: Any, seqOp: Callable[[Any, Any], Any], combOp: Callable[[Any, Any], Any]
    ) -> Any:
        parts = self.mapPartitions(lambda items: [functools.reduce(seqOp, items, copy.deepcopy(zeroValue))])
        return functools.reduce(combOp, parts.collect(), zeroValue)

    def fold(self, zeroValue: Any, op: Callable[[Any, Any], Any]) -> Any:
        return self.aggregate(zeroValue, op, op)

    def sum(self) -> Any:
        return self.mapPartitions(lambda items: [sum(items)]).fold(0, operator.add)

    def mean(self) -> float:
        total, count = self.aggregate(
            (0.0, 0), lambda a, x: (a[0] + x, a[1] + 1), lambda a, b: (a[0] + b[0], a[1] + b[1])
        )
        return float(total / count) if count else 0.0

    def max(self, key: Callable[[Any], Any] | None = None) -> Any:
        return self.reduce(functools.partial(max, key=key))

    def min(self, key: Callable[[Any], Any] | None = None) -> Any:
        return self.reduce(functools.partial(min, key=key))

    def _leading(self, num: int, key: Any, reverse: bool) -> list[Any]:
        def best(items: Iterable[Any]) -> list[Any]:
            return sorted(items, key=key, reverse=reverse)[:num]

        return best(self.mapPartitions(best).collect())

    def top(self, num: int, key: Callable[[Any], Any] | None = None) -> list[Any]:
        return self._leading(num, key, reverse=True)

    def takeOrdered(self, num: int, key: Callable[[Any], Any] | None = None) -> list[Any]:
        return self._leading(num, key, reverse=False)

    def countByValue(self) -> dict[Any, int]:
        counts = self.mapPartitions(lambda items: [collections.Counter(items)]).fold(
            collections.Counter(), operator.add
        )
        return collections.defaultdict(int, counts)

    def countByKey(self) -> dict[Any, int]:
        return self.keys().countByValue()

    def collectAsMap(self) -> dict[Any, Any]:
        return dict(self.collect())

    def lookup(self, key: object) -> list[Any]:
        return self.filter(lambda pair: pair[0] == key).values().collect()
