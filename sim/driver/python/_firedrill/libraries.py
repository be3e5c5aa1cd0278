"""Serves a cluster's packages to the import system, from memory and under the cluster's own paths."""

from __future__ import annotations

import errno
import io
import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_files: dict[str, str] = {}
_folders: set[str] = set()


class _Loader(machinery.SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        try:
            return _files[os.path.normpath(path)].encode()
        except KeyError:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path) from None

    def path_stats(self, path: str) -> Any:
        raise OSError  # The import system then neither reads nor writes bytecode.

    def get_resource_reader(self, name: str | None = None) -> Any:
        import zipfile
        from types import SimpleNamespace

        folder = os.path.join(os.path.dirname(self.path), "")
        archive = zipfile.ZipFile(io.BytesIO(), "w")
        for path, text in _files.items():
            if path.startswith(folder):
                archive.writestr(zipfile.ZipInfo(path.removeprefix(folder)), text)
        return SimpleNamespace(files=lambda: zipfile.Path(archive))


class _Finder:
    """What FileFinder is to a folder on disk."""

    def __init__(self, folder: str) -> None:
        if folder not in _folders:
            raise ImportError(folder)
        self._folder = folder

    def find_spec(self, name: str, target: object = None) -> machinery.ModuleSpec | None:
        stem = f"{self._folder}/{name.rpartition('.')[2]}"
        for file, locations in ((f"{stem}/__init__.py", [stem]), (f"{stem}.py", None)):
            if file in _files:
                spec = machinery.ModuleSpec(name, _Loader(name, file), origin=file)
                spec.has_location = True
                spec.submodule_search_locations = locations
                return spec
        if stem not in _folders:
            return None
        spec = machinery.ModuleSpec(name, None)  # Part of a namespace package.
        spec.submodule_search_locations = [stem]
        return spec

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        for file in sorted(_files):
            stem = file.removesuffix("/__init__.py").removesuffix(".py")
            if stem != file and os.path.dirname(stem) == self._folder:
                yield prefix + os.path.basename(stem), stem in _folders


class _Distributions:
    """Answers importlib.metadata."""

    def __init__(self, packages: list[dict[str, Any]]) -> None:
        self._packages = packages

    def find_spec(self, *arguments: object) -> None:
        return None

    def find_distributions(self, context: Any) -> Iterator[Any]:
        import re
        from importlib import metadata
        from pathlib import PurePosixPath

        class Distribution(metadata.Distribution):
            def __init__(self, package: dict[str, Any]) -> None:
                self._package = package

            def read_text(self, filename: str) -> str | None:
                text = "Name: {name}\nVersion: {version}\n".format_map(self._package)
                return text if filename == "METADATA" else None

            def locate_file(self, path: Any) -> Any:
                return PurePosixPath(self._package["folder"], path)

        wanted = context.name and re.sub(r"[-_.]+", "-", context.name).lower()
        return (Distribution(package) for package in self._packages if wanted in (None, package["name"]))


def mount(packages: list[dict[str, Any]]) -> None:
    """Appends their folders to sys.path. The first package to have a file keeps it."""
    for package in packages:
        root = package["folder"]
        if root not in _folders:
            _folders.add(root)
            sys.path.append(root)
        for name, text in package["files"].items():
            path = f"{root}/{name}"
            _files.setdefault(path, text)
            while (path := os.path.dirname(path)) not in _folders:
                _folders.add(path)
    hooks: list[Any] = sys.path_hooks
    hooks.insert(0, _Finder)
    finders: list[Any] = sys.meta_path
    finders.insert(0, _Distributions(packages))
