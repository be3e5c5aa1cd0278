"""Arrays, maps and structs."""

from __future__ import annotations

from _firedrill.arguments import backquoted, type_error, value_error

from pyspark.errors import PySparkIndexError, PySparkKeyError
from pyspark.sql.types.atomic import DataType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any


def _checked(name: str, data_type: DataType) -> DataType:
    assert isinstance(data_type, DataType), f"{name} {data_type} should be an instance of {DataType}"
    return data_type


def _from_json(value: Any) -> DataType:
    from pyspark.sql.types.parsing import parse_json_value

    return parse_json_value(value)


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = _checked("elementType", elementType)
        self.containsNull = containsNull

    def _arguments(self) -> tuple[object, ...]:
        return self.elementType, self.containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "type": "array",
            "elementType": self.elementType.jsonValue(),
            "containsNull": self.containsNull,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> ArrayType:
        return ArrayType(_from_json(json["elementType"]), json["containsNull"])

    def toNullable(self) -> ArrayType:
        return ArrayType(self.elementType.toNullable())

    def _ddl(self) -> str:
        return f"ARRAY<{self.elementType._ddl()}>"

    def _branches(self) -> list[tuple[str, DataType, str]]:
        return [("element", self.elementType, f" (containsNull = {str(self.containsNull).lower()})")]


class MapType(DataType):
    def __init__(self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True) -> None:
        self.keyType = _checked("keyType", keyType)
        self.valueType = _checked("valueType", valueType)
        self.valueContainsNull = valueContainsNull

    def _arguments(self) -> tuple[object, ...]:
        return self.keyType, self.valueType, self.valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "type": "map",
            "keyType": self.keyType.jsonValue(),
            "valueType": self.valueType.jsonValue(),
            "valueContainsNull": self.valueContainsNull,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> MapType:
        return MapType(_from_json(json["keyType"]), _from_json(json["valueType"]), json["valueContainsNull"])

    def toNullable(self) -> MapType:
        return MapType(self.keyType.toNullable(), self.valueType.toNullable())

    def _ddl(self) -> str:
        return f"MAP<{self.keyType._ddl()}, {self.valueType._ddl()}>"

    def _branches(self) -> list[tuple[str, DataType, str]]:
        note = f" (valueContainsNull = {str(self.valueContainsNull).lower()})"
        return [("key", self.keyType, ""), ("value", self.valueType, note)]


class StructField(DataType):
    def __init__(
        self, name: str, dataType: DataType, nullable: bool = True, metadata: dict[str, Any] | None = None
    ) -> None:
        self.dataType = _checked("dataType", dataType)
        assert isinstance(name, str), f"field name {name} should be a string"
        self.name = name
        self.nullable = nullable
        self.metadata = metadata or {}

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType!r}, {self.nullable})"

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> dict[str, Any]:
        data_type = self.dataType.jsonValue()
        return {
            "name": self.name,
            "type": data_type,
            "nullable": bool(self.nullable),
            "metadata": self.metadata,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructField:
        return StructField(
            json["name"], _from_json(json["type"]), json.get("nullable", True), json.get("metadata")
        )

    def _definition(self, separator: str) -> str:
        name = self.name if self.name.isidentifier() and self.name.isascii() else backquoted(self.name)
        return f"{name}{separator}{self.dataType._ddl()}{'' if self.nullable else ' NOT NULL'}"


class StructType(DataType):
    def __init__(self, fields: Sequence[StructField] | None = None) -> None:
        self.fields = list(fields or ())
        assert all(isinstance(field, StructField) for field in self.fields), (
            "fields should be a list of StructField"
        )
        self.names = [field.name for field in self.fields]

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> StructType:
        if isinstance(field, str):
            if data_type is None:
                message = "Argument `data_type` is required when passing name of struct_field to create."
                raise value_error("ARGUMENT_REQUIRED", message, arg_name="data_type")
            known = _from_json(data_type) if isinstance(data_type, str) else data_type
            field = StructField(field, known, nullable, metadata)
        self.fields.append(field)
        self.names.append(field.name)
        return self

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, str):
            if key not in self.names:
                raise PySparkKeyError(
                    f"[KEY_NOT_EXISTS] Key `{key}` is not exists.", "KEY_NOT_EXISTS", {"key": key}
                )
            return self.fields[self.names.index(key)]
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if not isinstance(key, int):
            raise type_error("NOT_INT_OR_SLICE_OR_STR", "Argument `key` should be an int, slice or str.")
        if not -len(self) <= key < len(self):
            raise PySparkIndexError(
                f"[INDEX_OUT_OF_RANGE] StructType index out of range, got '{key}'.", "INDEX_OUT_OF_RANGE"
            )
        return self.fields[key]

    def _arguments(self) -> tuple[object, ...]:
        return (self.fields,)

    def fieldNames(self) -> list[str]:
        return list(self.names)

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructType:
        return StructType([StructField.fromJson(field) for field in json["fields"]])

    def toNullable(self) -> StructType:
        return StructType([StructField(f.name, f.dataType.toNullable(), True, f.metadata) for f in self])

    def toDDL(self) -> str:
        return ",".join(field._definition(" ") for field in self)

    def _ddl(self) -> str:
        return f"STRUCT<{', '.join(field._definition(': ') for field in self)}>"

    def _branches(self) -> list[tuple[str, DataType, str]]:
        return [(f.name, f.dataType, f" (nullable = {str(f.nullable).lower()})") for f in self]

    def treeString(self, maxDepth: int = 0) -> str:
        def lines(parent: DataType, depth: int) -> Iterator[str]:
            for name, data_type, note in parent._branches():
                shown = data_type.jsonValue()
                kind = shown if isinstance(shown, str) else shown["type"]
                yield f"{' |   ' * depth} |-- {name}: {kind}{note}\n"
                if depth + 1 != maxDepth:
                    yield from lines(data_type, depth + 1)

        return "root\n" + "".join(lines(self, 0))

    def _field_values(self, value: Any, place: str = "") -> Sequence[Any] | None:
        """One value for each field: a tuple's by position, a dict's or an object's by name."""
        if value is None:
            return None
        if isinstance(value, (tuple, list)):
            if len(value) == len(self.fields):
                return value
            message = f"Length of object ({len(value)}) does not match with length of fields ({len(self)})."
            if place:
                raise value_error(
                    "FIELD_STRUCT_LENGTH_MISMATCH_WITH_NAME", f"{place}: {message}", field_name=place
                )
            raise value_error("FIELD_STRUCT_LENGTH_MISMATCH", message)
        if not isinstance(value, dict) and not hasattr(value, "__dict__"):
            raise value_error("UNEXPECTED_TUPLE_WITH_STRUCT", f"Unexpected tuple {value} with StructType.")
        members = value if isinstance(value, dict) else vars(value)
        return [members.get(name) for name in self.names]
