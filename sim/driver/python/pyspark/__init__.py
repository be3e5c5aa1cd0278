"""firedrill's own client for the PySpark API. It builds plans; the engine analyses and runs them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "4.1.2"

_HOMES = {
    "SparkConf": "pyspark.conf",
    "SparkContext": "pyspark.context",
    "RDD": "pyspark.rdd",
    "Broadcast": "pyspark.broadcast",
    "StorageLevel": "pyspark.storagelevel",
    "TaskContext": "pyspark.taskcontext",
    "Row": "pyspark.sql.types",
    "SQLContext": "pyspark.sql.context",
}
_LEFT_OUT_NAMES = "Accumulator AccumulatorParam BarrierTaskContext HiveContext InheritableThread SparkFiles"
_LEFT_OUT_MODULES = (
    "accumulators ml mllib pandas pipelines resource streaming sql.avro sql.connect sql.datasource "
    "sql.protobuf"
)
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"module 'pyspark' has no attribute {name!r}")
    from _firedrill.arguments import lazy_names

    return lazy_names(__name__, _HOMES, _LEFT_OUT_NAMES, "conf context rdd sql storagelevel")(name)


class _LeftOutModules:
    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name.startswith("pyspark.") and name.removeprefix("pyspark.") in _LEFT_OUT_MODULES.split():
            from pyspark.errors.exceptions.base import not_supported

            raise not_supported(name)


sys.meta_path.append(_LeftOutModules)
