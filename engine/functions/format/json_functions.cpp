#include <fmt/format.h>

#include "engine/functions/format/format_call.hpp"
#include "engine/io/json/json_inference.hpp"
#include "engine/io/json/json_parser.hpp"
#include "engine/io/json/json_writer.hpp"

namespace firedrill::formats {
namespace {

void expect_json_container(const CallSite& site, const DataType& type) {
  if (type.is_nested()) return;
  site.mismatch(
      "INVALID_JSON_SCHEMA",
      fmt::format("Input schema \"{}\" must be a struct, an array, a map or a variant.", type.sql_name()));
}

ExprPtr bind_from_json(CallSite& site) {
  site.expect_count(2, 3);
  const Options options = take_options(site, 2);
  const DataType type = take_schema(site);
  if (type.is(TypeKind::Map))
    site.display = [](std::span<const std::string> /*arguments*/) { return "entries"; };
  expect_json_container(site, type);
  if (!has_only_string_keys(type)) {
    site.mismatch(
        "INVALID_JSON_MAP_KEY_TYPE",
        fmt::format("Input schema \"{}\" can only contain STRING as a key type for a MAP.", type.sql_name()));
  }
  return parsing_call(
      site, type, options, Nulls::PropagateOrProduce, [options, conf = site.conf](const DataType& row_type) {
        return std::make_shared<JsonParser>(row_type, options, conf, JsonParser::Origin::Function);
      });
}

ExprPtr bind_to_json(CallSite& site) {
  site.expect_count(1, 2);
  const Options options = take_options(site, 1);
  expect_json_container(site, site.type(0));
  return writing_call(site, options, JsonWriter(options, site.conf), std::mem_fn(&JsonWriter::load));
}

ExprPtr bind_schema_of_json(CallSite& site) {
  site.expect_count(1, 2);
  const Options options = take_options(site, 1);
  return schema_call(
      site, "json", options, [blank = JsonTypeLearner(options, site.conf)](std::string_view json) {
        try {
          const DataType type = JsonTypeLearner(blank).type_of(json);
          const DataType nothing = DataType::struct_of({});
          return blank.finished(type).value_or(type.is(TypeKind::Array)    ? DataType::array(nothing)
                                               : type.is(TypeKind::Struct) ? nothing
                                                                           : TypeKind::String);
        } catch (const JsonSyntaxError& error) {
          fail(ErrorClass::Spark, "",
               fmt::format("com.fasterxml.jackson.core.JsonParseException: {}", error.what()));
        }
      });
}

}  // namespace

void add_json_functions(FunctionRegistry& registry) {
  registry.add({"from_json", "col, schema:type, options:options=None",
                "Parses JSON text into a struct, an array or a map.", bind_from_json});
  registry.add(
      {"to_json", "col, options:options=None", "A struct, an array or a map as JSON text.", bind_to_json});
  registry.add({"schema_of_json", "json:lit, options:options=None",
                "The type that inference gives a constant JSON text, as DDL.", bind_schema_of_json});
}

}  // namespace firedrill::formats
