"""Unresolved expressions as repr(Column) shows them."""

from __future__ import annotations

from itertools import batched

from pyspark.sql.types.parsing import parse_json_value

from _firedrill.engine import Expr

_METHOD_NAMES = {"not": "!", "isnull": "isNull", "isnotnull": "isNotNull", "isnan": "isNaN"}


def spelled(expr: Expr) -> str:
    fields = expr.fields
    parts = [spelled(child) for child in expr.children]
    match expr.kind:
        case "name" | "literal" | "sql" | "regex":
            return str(next(fields[key] for key in ("name", "shown", "text", "pattern") if key in fields))
        case "alias":
            names = fields["names"]
            return f"{parts[0]} AS {names[0] if len(names) == 1 else '(' + ', '.join(names) + ')'}"
        case "cast":
            return (
                f"{'TRY_' * ('is_try' in fields)}CAST({parts[0]} AS "
                f"{parse_json_value(fields['type'])._ddl()})"
            )
        case "sort":
            order = "ASC" if fields["ascending"] else "DESC"
            return f"{parts[0]} {order} NULLS {'FIRST' if fields['nulls_first'] else 'LAST'}"
        case "extract":
            return f"{parts[0]}[{parts[1]}]"
        case "function" if fields["name"] == "when":
            branches = (
                f"WHEN {b[0]} THEN {b[1]}" if len(b) == 2 else f"ELSE {b[0]}" for b in batched(parts, 2)
            )
            return f"CASE {' '.join(branches)} END"
        case "over":
            clauses = (("PARTITION BY", fields["partition_by"]), ("ORDER BY", fields["order_by"]))
            window = " ".join(f"{words} {', '.join(map(spelled, keys))}" for words, keys in clauses if keys)
            return f"{parts[0]} OVER ({window})"
    name = fields.get("name", expr.kind)
    return f"{_METHOD_NAMES.get(name, name)}({', '.join(parts)})"
