"""Requests to the engine, and the expressions and plans that they carry."""

from __future__ import annotations

import gc

from pyspark.errors.exceptions import base, captured

from _firedrill import callers, channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyspark.sql.types import StructType

is_worker = False
_released_plans: list[int] = []


class Expr:
    """An unresolved expression. sim/driver/request.cpp has the kinds and their fields."""

    __slots__ = ("children", "fields", "has_outer", "kind", "origin")

    def __init__(self, kind: str, /, *children: Expr, **fields: Any) -> None:
        self.kind = kind
        self.children = children
        self.fields = fields
        self.origin = callers.origin()
        self.has_outer: bool = any(child.has_outer for child in children)  # Set by Column.outer().


class Plan:
    """A plan that the engine has analysed, or a relation that must wait for the query around it."""

    def __init__(self, handle: int | dict[str, Any]) -> None:
        self.handle = handle
        self._schema: dict[str, Any] | None = None
        self._names: list[str] | None = None

    def __del__(self, released: list[int] = _released_plans) -> None:
        if isinstance(self.handle, int):
            released.append(self.handle)

    def __reduce__(self) -> str:
        raise base.driver_only_error()

    def __deepcopy__(self, memo: object) -> Plan:
        return self

    def analysed(self) -> Plan:
        if not isinstance(self.handle, int):
            self.handle = call("transform", relation=self.handle)
        return self

    def schema_json(self) -> dict[str, Any]:
        if self._schema is None:
            self._schema = ask("schema", plan=self.analysed())
        return self._schema

    def schema(self) -> StructType:
        from pyspark.sql.types import StructType

        return StructType.fromJson(self.schema_json())

    def names(self) -> list[str]:
        if self._names is None:
            self._names = ask("inspect", plan=self.analysed(), what="names")
        return list(self._names)


def _looks_outward(value: object) -> bool:
    if isinstance(value, Plan):
        return not isinstance(value.handle, int)
    if isinstance(value, (list, tuple)):
        return any(map(_looks_outward, value))
    return isinstance(value, Expr) and value.has_outer


def transform(kind: str, /, *inputs: Plan, **fields: Any) -> Plan:
    """Analyses one more step at once, so that a mistake fails on its own line."""
    relation = {"kind": kind, "inputs": inputs, **fields}
    try:
        return Plan(call("transform", relation=relation))
    except base.AnalysisException:
        if not _looks_outward([*relation.values()]):
            raise
    return Plan(relation)


class _ExpressionTable:
    """Numbers a request's expressions so that each comes after all that it refers to."""

    def __init__(self) -> None:
        self.entries: list[str] = []
        self._indexes: dict[Expr, int] = {}

    def reference(self, value: object) -> object:
        if isinstance(value, Plan):
            return value.handle
        if not isinstance(value, Expr):
            raise base.PySparkTypeError(f"Spark cannot take a value of type {type(value).__name__} here.")
        indexes, pending = self._indexes, [value]
        while pending:
            missing = [child for child in pending[-1].children if child not in indexes]
            if missing:
                pending += missing
            elif (node := pending.pop()) not in indexes:
                children = [indexes[child] for child in node.children]
                entry = {"kind": node.kind, "children": children, "origin": node.origin, **node.fields}
                text = channel.to_json(entry, self.reference)
                indexes[node] = len(self.entries)
                self.entries.append(text)
        return indexes[value]


def exchange(op: str, fields: dict[str, Any], payload: bytes = b"") -> tuple[Any, bytes]:
    if is_worker and op != "functions":
        raise base.driver_only_error()
    fields["op"] = op
    if _released_plans:
        fields["release"] = [_released_plans.pop() for _ in range(len(_released_plans))]
    table = _ExpressionTable()
    text = channel.to_json(fields, table.reference)
    # A finalizer that reads the clock must not begin a request within this one.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        channel.send_text(f'{text[:-1]},"expressions":[{",".join(table.entries)}]}}', payload)
        reply, reply_payload = channel.receive()
    finally:
        if was_collecting:
            gc.enable()
    if "error" in reply:
        raise captured.from_engine(reply["error"]) from None
    return reply["value"], reply_payload


def ask(op: str, /, payload: bytes = b"", **fields: Any) -> Any:
    """A request that is no step of the program."""
    return exchange(op, fields, payload)[0]


def call(op: str, /, payload: bytes = b"", **fields: Any) -> Any:
    """A request that the record shows at the user's line."""
    return ask(op, payload, call=callers.program_call(), **fields)
