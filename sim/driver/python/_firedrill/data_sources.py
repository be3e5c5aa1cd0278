"""The formats that a cluster's jars add."""

from __future__ import annotations

known: dict[str, dict[str, str]] = {}


def stored_format(name: str) -> str:
    """The built-in format behind a name. Raises what the JVM would, if the jar does not link."""
    source = known.get(name)
    if source is None:
        return name
    if source["error"]:
        from py4j.protocol import Py4JJavaError

        raise Py4JJavaError(source["error"])
    return source["stores"]
