"""The start that the driver and the workers share."""

from __future__ import annotations

import _sitebuiltins
import builtins
import gc
import io
import os
import sys
from importlib import machinery

from _firedrill import callers, channel, data_sources, determinism

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _UncachedLoader(machinery.SourceFileLoader):
    """Leaves no __pycache__ among the user's files."""

    def set_data(self, *arguments: object, **options: object) -> None:
        pass


def _add_user_folders(folders: list[str]) -> None:
    roots = tuple(os.path.join(folder, "") for folder in folders)
    installed = tuple(os.path.join(folder, "") for folder in sys.path)
    make_finder = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_UncachedLoader, machinery.SOURCE_SUFFIXES),
    )

    def find(path: str) -> Any:
        folder = os.path.join(path, "")
        if folder.startswith(installed) or not folder.startswith(roots):
            raise ImportError(path)
        return make_finder(path)

    sys.path_hooks.insert(0, find)
    sys.path[1:1] = folders  # After our own, so that no other `pyspark` is found.


def _use_installed(installed: dict[str, Any]) -> None:
    os.environ.update(installed["variables"])
    data_sources.known.update(installed["data_sources"])
    if installed["packages"]:
        from _firedrill import libraries

        libraries.mount(installed["packages"])


def prepare(settings: dict[str, Any]) -> None:
    os.set_inheritable(channel.SOCKET, False)
    os.set_inheritable(channel.LIFELINE, False)
    determinism.use_seed(settings["seed"])
    _use_installed(settings["installed"])
    if settings["packages"]:
        sys.path.append(settings["packages"])
        for name in ("exit", "quit"):
            setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))
    else:
        import site

        site.main()
    _add_user_folders(settings["user_folders"])
    if settings["working_folder"]:
        os.chdir(settings["working_folder"])
        callers.hide_folders(settings["user_folders"])


def resume_collecting() -> None:
    """Python is started with the collector off. What we have imported stays for good, so no collection,
    not even the one at exit, need visit it."""
    gc.freeze()
    gc.enable()


class _Sink(io.RawIOBase):
    def __init__(self, descriptor: int, take: Callable[[bytes], object]) -> None:
        self._descriptor = descriptor
        self._take = take
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        self._take(bytes(data))
        return len(data)


def text_stream(descriptor: int, take: Callable[[bytes], object]) -> io.TextIOWrapper[Any]:
    """A standard stream that hands each line to `take`."""
    buffer = io.BufferedWriter(_Sink(descriptor, take))
    return io.TextIOWrapper(buffer, encoding="utf-8", errors="backslashreplace", line_buffering=True)
