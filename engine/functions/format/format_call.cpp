#include "engine/functions/format/format_call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/traverse.hpp"
#include "engine/sql/parser.hpp"
#include "engine/types/type_json.hpp"

namespace firedrill {

void add_format_functions(FunctionRegistry& registry) {
  registry.begin_family("JSON and CSV");
  formats::add_json_functions(registry);
  formats::add_json_lookups(registry);
  formats::add_csv_functions(registry);
}

namespace formats {

Options take_options(CallSite& site, std::size_t index) {
  if (site.size() <= index) return {};
  const DataType type = site.type(index);
  if (!type.is(TypeKind::Map) || !is_constant(site[index])) {
    fail_analysis("INVALID_OPTIONS.NON_MAP_FUNCTION",
                  "Invalid options: Must use the `map()` function for options.");
  }
  const Column map = site.constant(index);
  site.arguments.pop_back();
  Options options;
  if (map.is_null(0) || map.length(0) == 0) return options;
  if (!type.key().is(TypeKind::String) || !type.value().is(TypeKind::String)) {
    fail_analysis(
        "INVALID_OPTIONS.NON_STRING_TYPE",
        fmt::format("Invalid options: A type of keys and values in `map()` must be string, but got \"{}\".",
                    type.sql_name()));
  }
  for (std::int64_t at = map.begin(0); at < map.end(0); ++at) {
    if (map.child(1).is_valid(at)) options[to_lower(map.child(0).text(at))] = map.child(1).text(at);
  }
  return options;
}

DataType take_schema(CallSite& site) {
  if (!site.type(1).is(TypeKind::String) || !is_constant(site[1]) || site.constant(1).is_null(0)) {
    fail_analysis(
        "INVALID_SCHEMA.NON_STRING_LITERAL",
        fmt::format("The input schema \"{}\" is not a valid schema string. The input expression must be "
                    "string literal and not null.",
                    pretty_name(site[1])));
  }
  const std::string text(site.constant(1).text(0));
  site.arguments.pop_back();
  const auto json = nlohmann::ordered_json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (json.is_object() || json.is_string()) return type_from_json(json).as_nullable();
  try {
    return sql::parse_data_type(text).as_nullable();
  } catch (const SparkError& error) {
    fail_analysis("PARSE_SYNTAX_ERROR", error.message());
  }
}

void expect_text(CallSite& site, std::size_t index) {
  if (!site.type(index).is(TypeKind::String) && !site.type(index).is(TypeKind::Null))
    site.wrong_type(index, "STRING");
  site.coerce(index, TypeKind::String);
}

std::string variant_of(const Options& options, const Conf& conf) {
  return fmt::format("{} {} {} {}", options, conf.time_zone(), corrupt_column_name(options, conf),
                     conf.flag("spark.sql.jsonGenerator.ignoreNullFields"));
}

ExprPtr parsing_call(CallSite& site, const DataType& type, const Options& options, Nulls nulls,
                     MakeParser make_parser) {
  expect_text(site, 0);
  const ParseMode mode = parse_mode(options);
  if (mode == ParseMode::DropMalformed) {
    fail_analysis("PARSE_MODE_UNSUPPORTED",
                  fmt::format("The function `{}` doesn't support the DROPMALFORMED mode. "
                              "Acceptable modes are PERMISSIVE and FAILFAST.",
                              site.name));
  }
  const std::string corrupt_column = corrupt_column_name(options, site.conf);
  const DataType row_type =
      type.is_list() ? type : DataType::struct_of(without_corrupt_column(type.fields(), corrupt_column));
  make_parser(row_type);  // So that a bad option fails here.
  const auto kernel = [=, make_parser = std::move(make_parser)](const Arguments& args) {
    const std::shared_ptr<RecordParser> parser = make_parser(row_type);
    for (std::int64_t row = 0; row < args.rows; ++row) {
      args[0].is_valid(row) ? parser->parse(args[0].text(row)) : parser->add_null_row();
    }
    const ParsedRecords parsed = parser->take();
    if (mode == ParseMode::FailFast && !parsed.bad.empty()) throw fail_fast_error(parsed.bad.front());
    if (type.is_list()) return parsed.rows;
    return Column::of_fields(type, with_corrupt_column(parsed, type.fields(), corrupt_column), args.rows)
        .with_nulls_of(parsed.rows);
  };
  return site.scalar(type, {.kernel = kernel,
                            .nulls = nulls,
                            .can_fail = mode == ParseMode::FailFast,
                            .variant = variant_of(options, site.conf)});
}

ExprPtr schema_call(CallSite& site, std::string_view parameter, const Options& options,
                    std::function<DataType(std::string_view)> infer) {
  if (!is_constant(site[0])) {
    site.mismatch(
        "NON_FOLDABLE_INPUT",
        fmt::format(R"(the input `{}` should be a foldable "STRING" expression; however, got "{}".)",
                    parameter, pretty_name(site[0])));
  }
  if (site.constant(0).is_null(0))
    site.mismatch("UNEXPECTED_NULL", fmt::format("The {} must not be null.", parameter));
  expect_text(site, 0);
  const auto kernel = [infer = std::move(infer)](const Arguments& args) {
    if (args.rows == 0) return args[0];
    return repeat(scalar(TypeKind::String, infer(args[0].text(0)).sql_name()), 0, args.rows);
  };
  return site.scalar(
      TypeKind::String,
      {.kernel = kernel, .nulls = Nulls::Never, .can_fail = true, .variant = variant_of(options, site.conf)});
}

}  // namespace formats
}  // namespace firedrill
