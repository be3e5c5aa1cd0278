#include "engine/io/listing/partition_values.hpp"

#include <charconv>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/io/text/java_numbers.hpp"
#include "engine/values/datetime_pattern.hpp"
#include "engine/values/decimal.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";

std::string escape_folder_name(std::string_view text) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\\x7f{[]^";
  std::string name;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || kEscaped.contains(letter)) {
      name += fmt::format("%{:02X}", static_cast<int>(letter));
    } else {
      name += letter;
    }
  }
  return name;
}

std::string unescape_folder_name(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char* digits = name.data() + at + 1;
    unsigned char code = 0;
    if (name[at] == '%' && at + 2 < name.size() &&
        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
      utf8::append(text, code);
      at += 2;
    } else {
      text += name[at];
    }
  }
  return text;
}

DataType type_of_partition_text(std::string_view text) {
  static const DatetimePattern date("yyyy-MM-dd", DatetimePattern::Use::Parse);
  static const DatetimePattern timestamp("yyyy-MM-dd HH:mm:ss[.S]", DatetimePattern::Use::Parse);
  if (java_integer<std::int32_t>(text)) return TypeKind::Integer;
  if (java_integer<std::int64_t>(text)) return TypeKind::Long;
  if (const std::optional<BigDecimal> number = trim(text) == text ? BigDecimal::parse(text) : std::nullopt;
      number && number->scale <= 0 && number->whole_digits() <= DataType::kMaxPrecision) {
    return DataType::decimal(std::max(1, static_cast<int>(number->whole_digits())), 0);
  }
  if (java_floating<double>(text)) return TypeKind::Double;
  if (date.parse(text)) return TypeKind::Date;
  return timestamp.parse(text) ? TypeKind::Timestamp : TypeKind::String;
}

DataType wider_partition_type(const DataType& a, const DataType& b) {
  using enum TypeKind;
  if (a == b || b.is(Null)) return a;
  if (b.kind() < a.kind()) return wider_partition_type(b, a);
  if (a.is(Null) || (a.is(Integer) && (b.is(Long) || b.is(Double))) || (a.is(Date) && b.is(Timestamp)))
    return b;
  if (b.is(Decimal) && a.is_numeric() && !a.is(Double)) {
    return DataType::decimal(std::max(decimal_type_for(a).precision(), b.precision()), 0);
  }
  return String;  // Also for a long and a double, which would lose digits.
}

}  // namespace

std::string partition_folder(std::string_view column, std::optional<std::string_view> value) {
  return escape_folder_name(column) + "=" +
         escape_folder_name(value && !value->empty() ? *value : kNullPartition);
}

std::optional<PartitionFolder> parse_partition_folder(std::string_view name) {
  const std::size_t equals = name.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const std::string_view value = name.substr(equals + 1);
  if (equals == 0 || value.empty()) {
    fail(ErrorClass::Spark, "",
         fmt::format("Empty partition column {} in '{}'", equals == 0 ? "name" : "value", name));
  }
  return PartitionFolder{unescape_folder_name(name.substr(0, equals)),
                         value == kNullPartition ? std::nullopt : std::optional(unescape_folder_name(value))};
}

DataType infer_partition_type(const Column& texts) {
  DataType type;
  for (std::int64_t row = 0; row < texts.size() && !type.is(TypeKind::String); ++row) {
    if (texts.is_valid(row)) type = wider_partition_type(type, type_of_partition_text(texts.text(row)));
  }
  return type;
}

Column partition_values(const Column& texts, const Field& field, const Conf& conf) {
  if (field.type.is(TypeKind::Null)) return Column::nulls(field.type, texts.size());
  Column values = cast_column(texts, field.type, CastMode::Try, conf);
  for (std::int64_t row = 0; row < texts.size(); ++row) {
    if (texts.is_null(row) || values.is_valid(row)) continue;
    fail(
        ErrorClass::Runtime, "INVALID_PARTITION_VALUE",
        fmt::format("Failed to cast value '{}' to data type \"{}\" for partition column {}. Ensure the value "
                    "matches the expected data type for this partition column.",
                    texts.text(row), field.type.sql_name(), backquoted(field.name)));
  }
  return values;
}

}  // namespace firedrill
