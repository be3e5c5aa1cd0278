"""The order of a dict's keys once Spark has it, which is the order of the columns of agg({...})."""

from __future__ import annotations

from collections.abc import Collection

_WORD = 2**32 - 1
_LARGEST_PLAIN_SCALA_MAP = 4


def _string_hash(text: str) -> int:
    code = 0
    for unit in memoryview(text.encode("utf-16-le")).cast("H"):
        code = (31 * code + unit) & _WORD
    return code


def _trie_hash(text: str) -> int:
    code = _string_hash(text)
    code = (code + ~(code << 9)) & _WORD
    code ^= code >> 14
    code = (code + (code << 4)) & _WORD
    return code ^ (code >> 10)


def _trie_order(keys: list[str], shift: int = 0) -> list[str]:
    """A node has 32 slots, and gives those with one key before those that lead to other nodes."""
    if len(keys) == 1 or shift >= 32:
        return keys
    slots: dict[int, list[str]] = {}
    for key in keys:
        slots.setdefault(_trie_hash(key) >> shift & 31, []).append(key)
    order = sorted(slots, key=lambda slot: (len(slots[slot]) > 1, slot))
    return [key for slot in order for key in _trie_order(slots[slot], shift + 5)]


def scala_order(keys: Collection[str]) -> list[str]:
    """A dict arrives as a java.util.HashMap of 16 buckets, and is copied into an immutable Scala map."""
    by_bucket = sorted(keys, key=lambda key: ((code := _string_hash(key)) ^ (code >> 16)) % 16)
    return by_bucket if len(keys) <= _LARGEST_PLAIN_SCALA_MAP else _trie_order(by_bucket)
