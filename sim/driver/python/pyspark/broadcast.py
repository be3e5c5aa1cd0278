from __future__ import annotations

import pickle
from typing import Any

from py4j.protocol import Py4JJavaError


class Broadcast:
    """The value is pickled once, when it is broadcast, and travels within each function that uses it."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled: bytes | None = pickled
        self._loaded: list[Any] = []

    def __class_getitem__(cls, item: object) -> type[Broadcast]:
        return cls

    def __reduce__(self) -> tuple[type[Broadcast], tuple[bytes]]:
        return Broadcast, (self._alive(),)

    def _alive(self) -> bytes:
        if self._pickled is None:
            raise Py4JJavaError(
                "org.apache.spark.SparkException: Attempted to use Broadcast after it was destroyed"
            )
        return self._pickled

    @property
    def value(self) -> Any:
        if not self._loaded:
            self._loaded.append(pickle.loads(self._alive()))
        return self._loaded[0]

    def unpersist(self, blocking: bool = False) -> None:
        """Executors hold no copy between tasks, so there is nothing to drop."""

    def destroy(self, blocking: bool = False) -> None:
        self._pickled = None
