from __future__ import annotations

from _firedrill.literals import literal

from pyspark.sql.column import all_named, sort_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _bound(offset: int) -> object:
    if offset <= Window.unboundedPreceding + 1:  # -sys.maxsize counts too.
        return "first"
    if offset >= Window.unboundedFollowing:
        return "last"
    return literal(offset) if offset else "current"


class WindowSpec:
    def __init__(self, **fields: Any) -> None:
        self._fields = {"partition_by": [], "order_by": [], **fields}

    def _with(self, **fields: Any) -> WindowSpec:
        return WindowSpec(**self._fields | fields)

    def partitionBy(self, *cols: Any) -> WindowSpec:
        return self._with(partition_by=all_named(cols))

    def orderBy(self, *cols: Any) -> WindowSpec:
        return self._with(order_by=[sort_key(key) for key in all_named(cols)])

    def rowsBetween(self, start: int, end: int) -> WindowSpec:
        return self._with(frame={"rows": True, "lower": _bound(start), "upper": _bound(end)})

    def rangeBetween(self, start: int, end: int) -> WindowSpec:
        return self._with(frame={"rows": False, "lower": _bound(start), "upper": _bound(end)})


class Window:
    unboundedPreceding = -(2**63)
    unboundedFollowing = 2**63 - 1
    currentRow = 0

    partitionBy = WindowSpec().partitionBy
    orderBy = WindowSpec().orderBy
    rowsBetween = WindowSpec().rowsBetween
    rangeBetween = WindowSpec().rangeBetween
