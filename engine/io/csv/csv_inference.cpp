#include "engine/io/csv/csv_inference.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/text/java_numbers.hpp"

namespace firedrill {

Schema csv_columns(std::string_view first_record, const CsvOptions& options, const Conf& conf) {
  CsvTokenizer tokenizer(options);
  const std::span<const std::string_view> names = tokenizer.split(first_record);
  const bool exact = conf.case_sensitive();
  const auto key = [&](std::string_view name) { return exact ? std::string(name) : to_lower(name); };
  std::map<std::string, int> uses;
  for (const std::string_view name : names) ++uses[key(name)];
  Schema columns;
  for (const auto& [index, name] : std::views::enumerate(names)) {
    const bool is_unnamed = !options.header || name.empty() || name == options.null_value;
    columns.push_back({is_unnamed            ? fmt::format("_c{}", index)
                       : uses[key(name)] > 1 ? fmt::format("{}{}", name, index)
                                             : std::string(name),
                       TypeKind::String});
  }
  return columns;
}

CsvTypeLearner::CsvTypeLearner(CsvOptions options, Schema columns, std::optional<std::string> header)
    : options_(std::move(options)), columns_(std::move(columns)), header_(std::move(header)) {
  for (Field& column : columns_) column.type = TypeKind::Null;
}

void CsvTypeLearner::learn(std::string_view record) {
  if (record == header_) return;
  for (const auto& [column, text] : std::views::zip(columns_, tokenizer_.split(record, columns_.size()))) {
    if (column.type.is(TypeKind::String) || text.empty() || text == options_.null_value) continue;
    const DataType type = type_of(text, column.type);
    if (type.kind() != column.type.kind() || type.is(TypeKind::Decimal))
      column.type = wider(column.type, type);
  }
}

void CsvTypeLearner::merge(const DataType& learned) {
  for (const auto& [column, other] : std::views::zip(columns_, learned.fields())) {
    column.type = wider(column.type, other.type);
  }
}

Schema CsvTypeLearner::schema() const {
  Schema schema = columns_;
  for (Field& column : schema) {
    if (column.type.is(TypeKind::Null)) column.type = TypeKind::String;
  }
  return schema;
}

// Tries the types in Spark's order, from the column's present one on.
DataType CsvTypeLearner::type_of(std::string_view text, const DataType& so_far) {
  using enum TypeKind;
  switch (so_far.kind()) {
    case Null:
    case Integer:
      if (java_integer<std::int32_t>(text)) return Integer;
      [[fallthrough]];
    case Long:
      if (java_integer<std::int64_t>(text)) return Long;
      [[fallthrough]];
    case Decimal:
      if (const std::optional<DataType> decimal = whole_decimal_type(text)) return *decimal;
      [[fallthrough]];
    case Double:
      if (java_floating<double>(text) || text == options_.nan || text == options_.positive_infinity ||
          text == options_.negative_infinity) {
        return Double;
      }
      [[fallthrough]];
    case Date:
      if (options_.prefer_date && options_.formats.is_date(text)) return Date;
      [[fallthrough]];
    case Timestamp:
      if (options_.formats.is_timestamp(text)) return Timestamp;
      [[fallthrough]];
    default:
      return java_boolean(text) ? Boolean : String;
  }
}

DataType CsvTypeLearner::wider(const DataType& a, const DataType& b) const {
  if (a == b || b.is(TypeKind::Null)) return a;
  if (a.is(TypeKind::Null)) return b;
  if (a.is_numeric() && b.is_numeric()) return wider_inferred_number(a, b);
  const bool all_timestamps =
      a.is_datetime() && b.is_datetime() && options_.formats.dates_read_as_timestamps();
  return all_timestamps ? TypeKind::Timestamp : TypeKind::String;
}

}  // namespace firedrill
