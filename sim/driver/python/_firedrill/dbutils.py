"""The part of Databricks' `dbutils` that jobs use. The rest fails by name."""

from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import LeftOut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from _firedrill.file_info import FileInfo

_MAX_TASK_VALUE_BYTES = 48 * 1024


class InputWidgetNotDefined(Exception):
    pass


class _Family:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, member: str) -> LeftOut:
        if member.startswith("_"):
            raise AttributeError(member)
        return LeftOut(f"{self._name}.{member}")


def _missing(path: str) -> FileNotFoundError:
    return FileNotFoundError(f"No such file or directory: {path}")


class _Files(_Family):
    def ls(self, dir: str) -> list[FileInfo]:
        from _firedrill.file_info import FileInfo

        entries = engine.call("list_files", path=dir)
        if entries is None:
            raise _missing(dir)
        found = []
        for path, is_directory, size, modified in entries:
            slash = "/" if is_directory else ""
            found.append(FileInfo(path + slash, path.rpartition("/")[2] + slash, size, modified))
        return found

    def rm(self, dir: str, recurse: bool = False) -> bool:
        return bool(engine.call("remove_files", path=dir, recurse=bool(recurse)))

    def mkdirs(self, dir: str) -> bool:
        if not engine.call("put_file", path=dir, folder=True):
            raise FileExistsError(f"A file is in the way: {dir}")
        return True

    def put(self, file: str, contents: str, overwrite: bool = False) -> bool:
        data = contents.encode()
        if not engine.call("put_file", data, path=file, overwrite=bool(overwrite)):
            raise FileExistsError(f"File already exists: {file}")
        print(f"Wrote {len(data)} bytes.")
        return True

    def head(self, file: str, maxBytes: int = 65536) -> str:
        found, data = engine.exchange("read_file_start", {"path": file, "bytes": int(maxBytes)}, b"")
        if not found:
            raise _missing(file)
        return bytes(data).decode(errors="replace")

    def cp(self, source: str, dest: str, recurse: bool = False) -> bool:
        if not engine.call("copy_files", path=source, to=dest, recurse=bool(recurse)):
            raise _missing(source)
        return True

    def mv(self, source: str, dest: str, recurse: bool = False) -> bool:
        if not engine.call("copy_files", path=source, to=dest, recurse=bool(recurse), move=True):
            raise _missing(source)
        return True


class _Widgets(_Family):
    """A run's parameters beat a widget's default."""

    def __init__(self, name: str, parameters: dict[str, str]) -> None:
        super().__init__(name)
        self._parameters = parameters
        self._defaults: dict[str, str] = {}

    def text(self, name: str, defaultValue: str, label: str | None = None) -> None:
        self._defaults.setdefault(name, str(defaultValue))

    def dropdown(self, name: str, defaultValue: str, choices: list[str], label: str | None = None) -> None:
        self.text(name, defaultValue)

    combobox = multiselect = dropdown

    def getAll(self) -> dict[str, str]:
        return self._defaults | self._parameters

    def get(self, name: str) -> str:
        if (value := self.getAll().get(name)) is None:
            raise InputWidgetNotDefined(f"No input widget named {name} is defined")
        return value

    def getArgument(self, name: str, defaultValue: str | None = None) -> str:
        return self.get(name) if defaultValue is None else self.getAll().get(name, defaultValue)

    def remove(self, name: str) -> None:
        self._defaults.pop(name, None)

    def removeAll(self) -> None:
        self._defaults.clear()


class _TaskValues(_Family):
    def set(self, key: str, value: object) -> None:
        import json  # Not at start-up, which every task pays for.

        text = json.dumps(value, separators=(",", ":"), allow_nan=False)
        if len(text) > _MAX_TASK_VALUE_BYTES:
            raise ValueError(f"The task value {key} is over the limit of 48 KiB as JSON.")
        engine.ask("set_task_value", key=key, json=text)

    def get(self, taskKey: str, key: str, default: object = None, debugValue: object = None) -> Any:
        import json

        if (text := engine.ask("task_value", task=taskKey, key=key)) is not None:
            return json.loads(text)
        if default is None:
            raise ValueError(
                f'No task value with key "{key}" was set by task "{taskKey}", and there is no default.'
            )
        return default


class _Jobs(_Family):
    taskValues = _TaskValues("dbutils.jobs.taskValues")


class _Notebook(_Family):
    def exit(self, value: object = "") -> NoReturn:
        print(f"Notebook exited: {value}")
        raise SystemExit(0)


class _Library(_Family):
    restart_is_due = False

    def restartPython(self) -> None:
        self.restart_is_due = True


class Utilities(_Family):
    def __init__(self, parameters: dict[str, str]) -> None:
        super().__init__("dbutils")
        self.fs = _Files("dbutils.fs")
        self.widgets = _Widgets("dbutils.widgets", parameters)
        self.jobs = _Jobs("dbutils.jobs")
        self.notebook = _Notebook("dbutils.notebook")
        self.library = _Library("dbutils.library")
