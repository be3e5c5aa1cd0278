"""Runs the examples of the manual's pages, and compares or rewrites the output that they show.

docs/contributing.md states what each kind of fenced block means.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GAP = "..."
BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>not run|from): (?P<detail>.+) -->\n+)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<body>(?:.*\n)*?)(?P=indent)```$",
    re.MULTILINE,
)
STEP = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"(?:#|--|//) ((?:[\w-]+/)*[\w-]+\.\w+)\n")
EXIT_STATUS = re.compile(r"# exits (\d+)$")
HAS_WORK = re.compile(r"^(program|jobs|extends|include):", re.MULTILINE)


class BadExample(Exception):
    pass


def shows(shown: list[str], printed: list[str]) -> bool:
    """Whether these are the lines printed, given that `...` stands for any lines, or any part of one."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == GAP else ".*".join(map(re.escape, line.split(GAP))) + "\n" for line in shown
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """Replaces each excerpt between gaps by the printed lines that are most like it."""
    if GAP not in shown:
        return printed
    excerpts = [text.splitlines() for text in re.split(r"^\.\.\.(?:\n|$)", "\n".join(shown), flags=re.M)]
    result: list[str] = []
    position = 0
    for excerpt in filter(None, excerpts):
        start = likest(excerpt, printed, position)
        found = printed[start : start + len(excerpt)]
        result += [GAP] * (start > position)
        result += [old if shows([old], [new]) else new for old, new in zip(excerpt, found, strict=False)]
        position = start + len(found)
    return result + [GAP] * (position < len(printed))


def likest(excerpt: list[str], printed: list[str], first: int) -> int:
    def likeness(start: int) -> float:
        pairs = zip(excerpt, printed[start:], strict=False)
        return sum(
            1 if shows([old], [new]) else difflib.SequenceMatcher(None, old, new).ratio()
            for old, new in pairs
        )

    return max(range(first, len(printed)), key=likeness, default=first)


@dataclass
class Reader:
    """Follows one page from top to bottom, in a folder of its own."""

    folder: Path
    environment: dict[str, str]
    update: bool

    def follow(self, block: re.Match[str]) -> str:
        """Checks the block, and gives the body that it should have."""
        body, language = block["body"], block["language"]
        if block["mark"] == "not run":
            pass
        elif block["mark"] == "from":
            check_excerpt(body, ROOT / block["detail"])
        elif language == "console":
            if not body.startswith("$ "):
                raise BadExample("a transcript starts with '$ ' and a command, at the margin")
            return STEP.sub(self.step, body)
        elif name := FILE_NAME.match(body):
            self.save(name[1], body)
        elif language == "yaml":
            self.save("example.yaml", body if HAS_WORK.search(body) else body + "program: pass\n")
            self.run("firedrill run example.yaml")
        elif language != "text" or re.search(r"^\W*(\S*firedrill [a-z-]+ |make )", body, re.MULTILINE):
            raise BadExample(
                "nothing checks this block: see 'Examples in the manual' in docs/contributing.md"
            )
        return body

    def save(self, name: str, text: str) -> None:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def run(self, command: str) -> list[str]:
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        stated = EXIT_STATUS.search(command)
        if done.returncode != (int(stated[1]) if stated else 0):
            raise BadExample(f"`{command}` exits {done.returncode}:\n{done.stdout[-3000:]}")
        return [line.rstrip() for line in done.stdout.rstrip().splitlines()]

    def step(self, step: re.Match[str]) -> str:
        shown, printed = step["shown"].rstrip().splitlines(), self.run(step["command"])
        if shows(shown, printed):
            return step[0]
        current = refreshed(shown, printed)
        if not self.update:
            changes = "\n".join(difflib.unified_diff(shown, current, "shown", "printed", lineterm=""))
            raise BadExample(f"`{step['command']}` prints something else; --update rewrites it:\n{changes}")
        return "".join(line + "\n" for line in [f"$ {step['command']}", *current])


def check_excerpt(body: str, source: Path) -> None:
    """The excerpt may be indented less than its source."""
    if not source.is_file():
        raise BadExample(f"there is no {source}")
    shown, lines = ([line.strip() for line in text.splitlines()] for text in (body, source.read_text()))
    if not shows([GAP, *shown, GAP], lines):
        raise BadExample(f"this is not in {source}")


def faults(page: Path, firedrill: Path, update: bool) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    rewritten, position = "", 0
    with tempfile.TemporaryDirectory() as scratch:
        programs, folder = Path(scratch, "bin"), Path(scratch, "work")
        programs.mkdir()
        folder.mkdir()
        (programs / "firedrill").symlink_to(firedrill.resolve(strict=True))
        path = os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = {"PATH": path, "HOME": scratch, "LANG": "C.UTF-8", "PYTHONPATH": str(ROOT / "python")}
        reader = Reader(folder, environment, update)
        for block in BLOCK.finditer(text):
            try:
                rewritten += text[position : block.start("body")] + reader.follow(block)
                position = block.end("body")
            except BadExample as fault:
                yield f"{page}:{text.count('\n', 0, block.start('body'))}: {fault}"
    rewritten += text[position:]
    if rewritten != text:
        page.write_text(rewritten, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    manual = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    parser.add_argument("pages", nargs="*", type=Path, default=manual)
    parser.add_argument("--update", action="store_true", help="rewrite output that has changed")
    parser.add_argument("--firedrill", type=Path, default=ROOT / "build" / "firedrill")
    args = parser.parse_args()
    found = [fault for page in args.pages for fault in faults(page, args.firedrill, args.update)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
