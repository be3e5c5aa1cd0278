#include "engine/types/type_json.hpp"

#include <nlohmann/json.hpp>

#include "engine/base/error.hpp"
#include "engine/sql/parser.hpp"

namespace firedrill {
namespace {

using TypeJson = nlohmann::ordered_json;

DataType decode_type(const TypeJson& json, int depth) {
  if (depth > 200) not_supported("types nested more than 200 deep in a schema, which is its limit");
  if (json.is_string()) return sql::parse_data_type(json.get<std::string>());
  const auto member = [&](const TypeJson& owner, const char* key) {
    return decode_type(owner.at(key), depth + 1);
  };
  const std::string kind = json.at("type");
  if (kind == "array") return DataType::array(member(json, "elementType"), json.at("containsNull"));
  if (kind == "map") {
    return DataType::map(member(json, "keyType"), member(json, "valueType"), json.at("valueContainsNull"));
  }
  if (kind != "struct") not_supported("the type " + kind);
  Schema fields;
  for (const TypeJson& field : json.at("fields")) {
    const TypeJson metadata = field.value("metadata", TypeJson());
    fields.push_back({.name = field.at("name"),
                      .type = member(field, "type"),
                      .nullable = field.value("nullable", true),
                      .metadata = metadata.empty() ? "" : metadata.dump()});
  }
  return DataType::struct_of(std::move(fields));
}

}  // namespace

TypeJson type_to_json(const DataType& type) {
  switch (type.kind()) {
    case TypeKind::Byte:
      return "byte";
    case TypeKind::Short:
      return "short";
    case TypeKind::Integer:
      return "integer";
    case TypeKind::Long:
      return "long";
    case TypeKind::Array:
      return {{"type", "array"},
              {"elementType", type_to_json(type.element())},
              {"containsNull", type.contains_null()}};
    case TypeKind::Map:
      return {{"type", "map"},
              {"keyType", type_to_json(type.key())},
              {"valueType", type_to_json(type.value())},
              {"valueContainsNull", type.contains_null()}};
    case TypeKind::Struct: {
      TypeJson fields = TypeJson::array();
      for (const Field& field : type.fields()) {
        fields.push_back(
            {{"name", field.name},
             {"type", type_to_json(field.type)},
             {"nullable", field.nullable},
             {"metadata", field.metadata.empty() ? TypeJson::object() : TypeJson::parse(field.metadata)}});
      }
      return {{"type", "struct"}, {"fields", std::move(fields)}};
    }
    default:
      return type.simple_name();
  }
}

DataType type_from_json(const TypeJson& json) {
  try {
    return decode_type(json, 0);
  } catch (const TypeJson::exception&) {
    fail(ErrorClass::IllegalArgument, "INVALID_JSON_DATA_TYPE",
         "Failed to convert the JSON string '" + json.dump() +
             "' to a data type. Please enter a valid data type.");
  }
}

}  // namespace firedrill
