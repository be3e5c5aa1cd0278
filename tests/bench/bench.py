"""Measures each speed target and prints the tables of docs/performance.md. Exits 1 if one is missed."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import drills
import growth
import large_queries
import row_growth
import simulator
import small_programs
from measure import Figure, Setting, table_row

PARTS: dict[str, Callable[[Setting], Iterator[Figure]]] = {
    "small": small_programs.figures,
    "queries": large_queries.figures,
    "drills": drills.figures,
    "simulator": simulator.figures,
    "growth": growth.figures,
    "rows": row_growth.figures,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--firedrill", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--only", nargs="*", default=[], help="names of queries")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    setting = Setting(
        options.firedrill.resolve(),
        options.peers.resolve(),
        options.folder.resolve(),
        options.rows,
        options.only,
    )
    figures = [figure for part in options.parts or PARTS for figure in PARTS[part](setting)]
    print("", table_row("Figure", "Measured", "Target", "Holds"), table_row(*["---"] * 4), sep="\n")
    for figure in figures:
        print(table_row(figure.name, figure.measured, figure.target, "yes" if figure.holds else "no"))
    return 0 if all(figure.holds for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
