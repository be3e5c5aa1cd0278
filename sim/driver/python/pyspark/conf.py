from __future__ import annotations

from _firedrill.arguments import setting_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class SparkConf:
    def __init__(self, loadDefaults: bool = True) -> None:
        self._entries: dict[str, str] = {}

    def set(self, key: str, value: object) -> SparkConf:
        self._entries[key] = str(setting_text(value))
        return self

    def setIfMissing(self, key: str, value: object) -> SparkConf:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> SparkConf:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setMaster(self, value: str) -> SparkConf:
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> SparkConf:
        return self.set("spark.app.name", value)

    def setSparkHome(self, value: str) -> SparkConf:
        return self.set("spark.home", value)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._entries.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._entries.items())

    def contains(self, key: str) -> bool:
        return key in self._entries

    def toDebugString(self) -> str:
        return "\n".join(f"{key}={value}" for key, value in sorted(self._entries.items()))
