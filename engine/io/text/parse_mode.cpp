#include "engine/io/text/parse_mode.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {

std::string unreadable_field(const Field& field) {
  return fmt::format("{} cannot be read as {}", backquoted(field.name), field.type.sql_name());
}

ParseMode parse_mode(const Options& options) {
  const std::string mode = to_upper(OptionReader(options).text("mode", ""));
  if (mode == "DROPMALFORMED") return ParseMode::DropMalformed;
  return mode == "FAILFAST" ? ParseMode::FailFast
                            : ParseMode::Permissive;  // Also for a misspelling, as in Spark.
}

std::string corrupt_column_name(const Options& options, const Conf& conf) {
  return OptionReader(options).text("columnNameOfCorruptRecord",
                                    conf.text("spark.sql.columnNameOfCorruptRecord"));
}

Schema without_corrupt_column(Schema schema, std::string_view name) {
  const auto column = std::ranges::find(schema, name, &Field::name);
  if (column == schema.end()) return schema;
  if (!column->type.is(TypeKind::String)) {
    fail_analysis(
        "INVALID_CORRUPT_RECORD_TYPE",
        fmt::format("The column {} for corrupt records must have the nullable STRING type, but got \"{}\".",
                    backquoted(name), column->type.sql_name()));
  }
  schema.erase(column);
  return schema;
}

std::vector<Column> with_corrupt_column(const ParsedRecords& records, const Schema& schema,
                                        std::string_view name) {
  std::vector<Column> columns = records.rows.layout().children;
  if (columns.size() == schema.size()) return columns;
  ColumnBuilder texts(TypeKind::String);
  for (const BadRecord& record : records.bad) {
    while (texts.size() < record.row) texts.append_null();
    texts.append(record.text);
  }
  while (texts.size() < records.rows.size()) texts.append_null();
  columns.insert(columns.begin() + (std::ranges::find(schema, name, &Field::name) - schema.begin()),
                 texts.finish());
  return columns;
}

SparkError fail_fast_error(const BadRecord& record) {
  constexpr std::int64_t kShownCharacters = 200;
  return {ErrorClass::Spark, "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
          fmt::format(
              "Malformed records are detected in record parsing: {} ({}).\nParse Mode: FAILFAST. To process "
              "malformed records as null result, try setting the option 'mode' as 'PERMISSIVE'.",
              record.text.substr(0, utf8::offset(record.text, kShownCharacters)), record.reason)};
}

}  // namespace firedrill
