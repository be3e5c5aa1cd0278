#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/text.hpp"
#include "engine/sql/grammar.hpp"
#include "engine/types/bounded_text.hpp"

namespace firedrill::sql {
namespace {

std::optional<TypeKind> plain_type(std::string_view name) {
  using enum TypeKind;
  static const std::map<std::string_view, TypeKind> kinds{{"void", Null},
                                                          {"boolean", Boolean},
                                                          {"tinyint", Byte},
                                                          {"byte", Byte},
                                                          {"smallint", Short},
                                                          {"short", Short},
                                                          {"int", Integer},
                                                          {"integer", Integer},
                                                          {"bigint", Long},
                                                          {"long", Long},
                                                          {"float", Float},
                                                          {"real", Float},
                                                          {"double", Double},
                                                          {"string", String},
                                                          {"binary", Binary},
                                                          {"date", Date},
                                                          {"timestamp", Timestamp},
                                                          {"timestamp_ltz", Timestamp},
                                                          {"timestamp_ntz", TimestampNtz}};
  const auto found = kinds.find(name);
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

DataType decimal_type(Cursor& cursor, Cursor::Mark start, const std::vector<std::int64_t>& sizes) {
  const std::int64_t precision = sizes.empty() ? 10 : sizes[0];
  const std::int64_t scale = sizes.size() > 1 ? sizes[1] : 0;
  if (precision > DataType::kMaxPrecision) {
    fail(ErrorClass::Arithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
         fmt::format("Decimal precision {} exceeds max precision 38.", precision));
  }
  if (scale > precision) {
    cursor.reject(start, "",
                  fmt::format("Decimal scale ({}) cannot be greater than precision ({}).", scale, precision));
  }
  return DataType::decimal(static_cast<int>(precision), static_cast<int>(scale));
}

DataType nested_type(Cursor& cursor, Cursor::Mark start, const std::string& name) {
  if (name == "struct" && !cursor.accept_any({"<>", "< >"}).empty()) return DataType::struct_of({});
  if (!cursor.accept("<")) {
    cursor.reject(
        start, "INCOMPLETE_TYPE_DEFINITION." + to_upper(name),
        fmt::format("Incomplete complex type: The definition of \"{}\" type is incomplete.", to_upper(name)));
  }
  DataType type = name == "struct" ? DataType::struct_of(cursor.list(column_definition)) : data_type(cursor);
  if (name == "array") type = DataType::array(type);
  if (name == "map") {
    cursor.expect(",");
    type = DataType::map(type, data_type(cursor));
  }
  cursor.expect(">");
  return type;
}

}  // namespace

DataType data_type(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  const Cursor::Mark start = cursor.mark();
  const std::string name = to_lower(cursor.name());
  if (name == "array" || name == "map" || name == "struct") return nested_type(cursor, start, name);
  if (name == "interval") return interval_fields_if_any(cursor).value_or(TypeKind::CalendarInterval);
  if (name == "variant" || name == "time" || name == "geometry" || name == "geography") {
    not_supported(fmt::format("the type {}", to_upper(name)));
  }
  if (cursor.at("COLLATE")) not_supported("collations");
  if (name == "timestamp" && cursor.accept("WITHOUT TIME ZONE")) return TypeKind::TimestampNtz;
  const auto sizes = cursor.at("(") ? cursor.parenthesised_list(whole_number) : std::vector<std::int64_t>();
  if (const auto kind = plain_type(name); kind && sizes.empty()) return *kind;
  if ((name == "decimal" || name == "dec" || name == "numeric") && sizes.size() <= 2) {
    return decimal_type(cursor, start, sizes);
  }
  if (name == "varchar" || name == "char" || name == "character") {
    if (sizes.size() == 1) return TypeKind::String;  // A table keeps the length: see column_definition.
    cursor.reject(
        start, "DATATYPE_MISSING_SIZE",
        fmt::format(
            R"(DataType "{0}" requires a length parameter, for example "{0}"(10). Please specify the length.)",
            to_upper(name)));
  }
  cursor.reject(start, "UNSUPPORTED_DATATYPE",
                fmt::format("Unsupported data type \"{}\".", to_upper(cursor.text_since(start))));
}

Field column_definition(Cursor& cursor) {
  Field field{.name = cursor.name()};
  cursor.accept(":");
  nlohmann::json metadata;
  if (cursor.at_any({"VARCHAR (", "CHAR (", "CHARACTER ("})) {
    metadata[kBoundedTextKey] =
        fmt::format("{}({})", cursor.at("VARCHAR") ? "varchar" : "char", cursor.peek(2).text);
  }
  field.type = data_type(cursor);
  while (true) {
    if (cursor.accept("NOT NULL")) {
      field.nullable = false;
    } else if (cursor.accept("COMMENT")) {
      metadata["comment"] = cursor.string();
    } else if (cursor.at_any({"DEFAULT", "GENERATED", "PRIMARY KEY", "REFERENCES", "UNIQUE", "CHECK"})) {
      not_supported(to_upper(cursor.peek().text) + " in a column definition");
    } else {
      break;
    }
  }
  if (!metadata.empty())
    field.metadata = metadata.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return field;
}

}  // namespace firedrill::sql
