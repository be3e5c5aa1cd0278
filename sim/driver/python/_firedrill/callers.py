"""Tells the user's own code from ours and from libraries."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

CLIENT_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
CLUSTER_FOLDERS = ("/databricks/python/", "/local_disk0/.ephemeral_nfs/")  # Where its libraries appear to be.
_NOT_THE_USERS = (
    CLIENT_FOLDER,
    *CLUSTER_FOLDERS,
    os.path.dirname(os.__file__) + os.sep,
    "<frozen ",
    "<string>",
)
_host_folders: dict[str, str] = {}


def hide_folders(user_folders: list[str]) -> None:
    """A scenario's record must not depend on where its modules, or Python, are on the host."""
    library = os.path.dirname(os.__file__)
    _host_folders[os.path.join(library, "")] = os.path.join(os.path.basename(library), "")
    for folder in sorted([*user_folders, os.getcwd()], key=len, reverse=True):
        if folder != os.sep:
            _host_folders[os.path.join(folder, "")] = ""


def portable(text: str) -> str:
    for folder, shown in _host_folders.items():
        text = text.replace(folder, shown)
    return text


def is_users(file: str) -> bool:
    return not file.startswith(_NOT_THE_USERS)


def _entry() -> tuple[str, FrameType]:
    """The name by which the user's code entered this package, and the frame that did."""
    frame = sys._getframe(2)
    name = frame.f_code.co_name
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_NOT_THE_USERS):
        if frame.f_code.co_filename.startswith(CLIENT_FOLDER):
            name = frame.f_code.co_name
        frame = frame.f_back
    return name, frame


def origin() -> tuple[str, str, int]:
    """The call, file and line that are building an expression."""
    name, frame = _entry()
    return name, portable(frame.f_code.co_filename), frame.f_lineno


def program_call() -> tuple[str, str, int, int] | None:
    """As origin(), and the line of the program's top level that is running. None before it starts."""
    name, frame = _entry()
    if not is_users(frame.f_code.co_filename):
        return None
    top = frame
    outer: FrameType | None = frame
    while outer is not None:
        if is_users(outer.f_code.co_filename):
            top = outer
        outer = outer.f_back
    return name, portable(frame.f_code.co_filename), frame.f_lineno, top.f_lineno
