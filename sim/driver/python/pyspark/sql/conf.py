from __future__ import annotations

from _firedrill import engine
from _firedrill.arguments import require, setting_text

from pyspark.errors.exceptions.captured import IllegalArgumentException, SparkNoSuchElementException

_NO_DEFAULT = "\0"


class RuntimeConfig:
    def set(self, key: str, value: str | int | bool) -> None:
        if value is None:
            raise IllegalArgumentException(f"requirement failed: value cannot be null for key: {key}")
        engine.ask("set_conf", key=key, value=setting_text(value))

    def get(self, key: str, default: str | None = _NO_DEFAULT) -> str | None:
        require(key, str, "NOT_STR", "key")
        require(default, (str, type(None)), "NOT_STR", "default")
        found = engine.ask("get_conf", key=key)
        if default is not _NO_DEFAULT and not found["is_set"]:
            return default
        if found["value"] is None:
            message = f'[SQL_CONF_NOT_FOUND] The SQL config "{key}" cannot be found. SQLSTATE: 42K0I'
            raise SparkNoSuchElementException(message, "SQL_CONF_NOT_FOUND")
        return str(found["value"])

    @property
    def getAll(self) -> dict[str, str]:
        return dict(engine.ask("list_conf"))

    def unset(self, key: str) -> None:
        engine.ask("set_conf", key=key, value=None)

    def isModifiable(self, key: str) -> bool:
        return bool(engine.ask("get_conf", key=key)["is_modifiable"])

    def _time_zone(self) -> str:
        return str(self.get("spark.sql.session.timeZone"))

    def _uses_arrow(self) -> bool:
        """For toPandas() and createDataFrame(), whose NULLs and nested values it changes."""
        older = self.get("spark.sql.execution.arrow.enabled", "false")
        return str(self.get("spark.sql.execution.arrow.pyspark.enabled", older)).lower() == "true"
