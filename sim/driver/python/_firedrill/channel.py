"""The socket to the engine. A message is a JSON object and a payload of bytes."""

from __future__ import annotations

import _json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SOCKET = 3
LIFELINE = 4


class _ScannerSettings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


# The `json` package is these two behind `re`, which takes longer to import than a small program to run.
_json_core: Any = _json
_scan = _json_core.make_scanner(_ScannerSettings)


def _refuse(value: object) -> object:
    raise TypeError(f"Spark cannot take a value of type {type(value).__name__} here.")


def to_json(value: object, default: Callable[[Any], object] = _refuse, sort_keys: bool = False) -> str:
    quote = _json_core.encode_basestring_ascii
    encode = _json_core.make_encoder(None, default, quote, None, ":", ",", sort_keys, False, False)
    return "".join(encode(value, 0))


def send_text(text: str, payload: bytes = b"") -> None:
    sizes = len(text).to_bytes(8, "little") + len(payload).to_bytes(8, "little")
    rest = memoryview(b"".join((sizes, text.encode(), payload)))
    while rest:
        rest = rest[os.write(SOCKET, rest) :]


def send(message: dict[str, object], payload: bytes = b"") -> None:
    send_text(to_json(message), payload)


def _read(size: int) -> bytes:
    chunks = []
    while size:
        chunk = os.read(SOCKET, min(size, 1 << 20))
        if not chunk:
            os._exit(0)  # The engine has gone.
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def receive() -> tuple[dict[str, Any], bytes]:
    sizes = _read(16)
    text = _read(int.from_bytes(sizes[:8], "little")).decode()
    return _scan(text, 0)[0], _read(int.from_bytes(sizes[8:], "little"))
