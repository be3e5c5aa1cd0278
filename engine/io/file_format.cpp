#include "engine/io/file_format.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/base/text.hpp"

namespace firedrill {

const FileFormat& find_format(std::string_view name) {
  for (const FileFormat* format : {&kParquetFormat, &kCsvFormat, &kJsonFormat, &kTextFormat}) {
    if (equals_ignoring_case(name, format->name)) return *format;
  }
  not_supported(fmt::format("the data source `{}` (it has delta, parquet, csv, json and text)", name));
}

void check_types(const FileFormat& format, const Schema& schema) {
  for (const Field& field : schema) {
    if (format.holds(field.type)) continue;
    fail_analysis("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                  fmt::format("The {} datasource doesn't support the column {} of the type \"{}\".",
                              format.title, backquoted(field.name), field.type.sql_name()));
  }
}

void check_distinct_names(const Schema& schema, const Conf& conf) {
  const bool exact = conf.case_sensitive();
  std::set<std::string> seen;
  for (const Field& field : schema) {
    const auto [name, is_new] = seen.insert(exact ? field.name : to_lower(field.name));
    if (!is_new) {
      fail_analysis(
          "COLUMN_ALREADY_EXISTS",
          fmt::format("The column {} already exists. Choose another name or rename the existing column.",
                      backquoted(*name)));
    }
    if (field.type.is_nested()) check_distinct_names(field.type.fields(), conf);
  }
}

std::optional<std::size_t> find_field(const Schema& schema, std::string_view name, const Conf& conf) {
  auto found = std::ranges::find(schema, name, &Field::name);
  if (found == schema.end() && !conf.case_sensitive()) {
    found = std::ranges::find_if(schema,
                                 [&](const Field& field) { return equals_ignoring_case(field.name, name); });
  }
  return found == schema.end() ? std::nullopt : std::optional<std::size_t>(found - schema.begin());
}

}  // namespace firedrill
