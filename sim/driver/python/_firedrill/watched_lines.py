"""Makes a program stop once after given lines, so that a scenario's event can happen there."""

from __future__ import annotations

import ast
import builtins

from _firedrill import engine

_HOOK = "__firedrill_after_line__"
_reached: set[int] = set()


def reach(lines: list[int]) -> None:
    for line in lines:
        if line not in _reached:
            _reached.add(line)
            engine.ask("after_line", line=line)


def _statement_at(tree: ast.Module, line: int) -> ast.stmt | None:
    """The innermost statement on the line. For a blank line or a comment, the last that ends above it."""
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    begun = [node for node in statements if node.lineno <= line]
    latest = max(begun, key=lambda node: (node.lineno, node.col_offset), default=None)
    if latest is None or line <= (latest.end_lineno or line):
        return latest
    ended = [node for node in begun if (node.end_lineno or line) < line]
    return max(ended, key=lambda node: (node.end_lineno, -node.col_offset))


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, lines_after: dict[ast.AST, list[int]]) -> None:
        self._lines_after = lines_after

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        self.generic_visit(node)
        if node not in self._lines_after:
            return node
        stop = ast.parse(f"{_HOOK}({self._lines_after[node]})").body[0]
        for part in ast.walk(stop):
            ast.copy_location(part, node)
        if isinstance(node, (ast.Return, ast.Break, ast.Continue)):
            return ast.copy_location(ast.Try([node], [], [], [stop]), node)
        return [node, stop]


def instrument(source: bytes, file: str, lines: list[int]) -> ast.Module:
    tree = ast.parse(source, file)
    lines_after: dict[ast.AST, list[int]] = {}
    for line in sorted(set(lines)):
        if (statement := _statement_at(tree, line)) is not None:
            lines_after.setdefault(statement, []).append(line)

    setattr(builtins, _HOOK, reach)
    _Instrumenter(lines_after).visit(tree)
    return tree


def ignore_in_worker() -> None:
    """A watched line within a UDF runs on an executor, where the program does not stop."""
    setattr(builtins, _HOOK, lambda reached: None)
