"""An entry of `dbutils.fs.ls`. It is apart so that only its users pay for importing `collections`."""

from collections import namedtuple


class FileInfo(namedtuple("FileInfo", "path name size modificationTime")):
    def isDir(self) -> bool:
        return bool(self.name.endswith("/"))

    def isFile(self) -> bool:
        return not self.isDir()
