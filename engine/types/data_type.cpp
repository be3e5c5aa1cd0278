#include "engine/types/data_type.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/error.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace firedrill {
namespace {

// Fields share their types, so a few steps can make a type whose walk never ends.
void limit_size(const Schema& fields, int depth, std::int64_t& size) {
  limits::check(depth, limits::kTypeDepth, "levels of nesting in a type");
  limits::check(size += std::ssize(fields), limits::kTypeSize, "fields in a type");
  for (const Field& field : fields) {
    if (field.type.is_nested()) limit_size(field.type.fields(), depth + 1, size);
  }
}

}  // namespace

DataType::DataType(TypeKind kind) : kind_(kind) {
  if (kind == TypeKind::Decimal) first_ = 10;
  if (kind == TypeKind::YearMonthInterval) second_ = std::to_underlying(IntervalField::Month);
  if (kind == TypeKind::DayTimeInterval) {
    first_ = std::to_underlying(IntervalField::Day);
    second_ = std::to_underlying(IntervalField::Second);
  }
}

DataType DataType::decimal(int precision, int scale) {
  if (precision > kMaxPrecision) {
    fail(ErrorClass::Arithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
         fmt::format("Decimal precision {} exceeds max precision {}.", precision, kMaxPrecision));
  }
  if (scale < 0)
    fail_analysis("NEGATIVE_SCALE_DISALLOWED", fmt::format("Negative scale is not allowed: '{}'.", scale));
  if (scale > precision) {
    fail_analysis("",
                  fmt::format("Decimal scale ({}) cannot be greater than precision ({}).", scale, precision));
  }
  DataType type(TypeKind::Decimal);
  type.first_ = precision;
  type.second_ = scale;
  return type;
}

DataType DataType::interval(IntervalField start, IntervalField end) {
  DataType type(end <= IntervalField::Month ? TypeKind::YearMonthInterval : TypeKind::DayTimeInterval);
  type.first_ = std::to_underlying(start);
  type.second_ = std::to_underlying(end);
  return type;
}

DataType DataType::array(DataType element, bool contains_null) {
  DataType type = struct_of({{"element", std::move(element), contains_null}});
  type.kind_ = TypeKind::Array;
  return type;
}

DataType DataType::map(DataType key, DataType value, bool value_contains_null) {
  DataType type =
      struct_of({{"key", std::move(key), false}, {"value", std::move(value), value_contains_null}});
  type.kind_ = TypeKind::Map;
  return type;
}

DataType DataType::struct_of(Schema fields) {
  std::int64_t size = 0;
  limit_size(fields, 1, size);
  DataType type(TypeKind::Struct);
  type.fields_ = std::make_shared<const Schema>(std::move(fields));
  return type;
}

const Schema& DataType::fields() const {
  static const Schema none;
  return fields_ ? *fields_ : none;
}

const DataType& DataType::element() const { return fields().at(0).type; }
const DataType& DataType::key() const { return fields().at(0).type; }
const DataType& DataType::value() const { return fields().at(1).type; }
bool DataType::contains_null() const { return fields().at(is(TypeKind::Map) ? 1 : 0).nullable; }
bool DataType::is_orderable() const {
  return !contains(TypeKind::Map) && !contains(TypeKind::CalendarInterval);
}

bool DataType::contains(TypeKind kind) const {
  return is(kind) ||
         std::ranges::any_of(fields(), [&](const Field& field) { return field.type.contains(kind); });
}

std::int64_t DataType::default_size() const {
  if (is(TypeKind::Null)) return 1;
  if (is_bytes()) return is(TypeKind::String) ? 20 : 100;
  if (is(TypeKind::Decimal)) return precision() <= 18 ? 8 : 16;
  std::int64_t size = fixed_width();
  for (const Field& field : fields()) size += field.type.default_size();
  return size;
}

DataType DataType::as_nullable() const {
  if (!fields_) return *this;
  Schema relaxed = fields();
  for (Field& field : relaxed) {
    field.type = field.type.as_nullable();
    field.nullable = true;
  }
  if (is(TypeKind::Map)) relaxed[0].nullable = false;
  DataType type = *this;
  type.fields_ = std::make_shared<const Schema>(std::move(relaxed));
  return type;
}

std::string DataType::simple_name() const {
  static constexpr std::array kNames{"void",     "boolean",  "tinyint",   "smallint",      "int",
                                     "bigint",   "float",    "double",    "decimal",       "string",
                                     "binary",   "date",     "timestamp", "timestamp_ntz", "interval",
                                     "interval", "interval", "array",     "map",           "struct"};
  static constexpr std::array kIntervalFields{"year", "month", "day", "hour", "minute", "second"};
  const char* name = kNames[std::to_underlying(kind_)];
  if (is(TypeKind::Decimal)) return fmt::format("decimal({},{})", precision(), scale());
  if (is_ansi_interval()) {
    if (first_ == second_) return fmt::format("interval {}", kIntervalFields[first_]);
    return fmt::format("interval {} to {}", kIntervalFields[first_], kIntervalFields[second_]);
  }
  if (!fields_) return name;
  std::vector<std::string> parts;
  for (const Field& field : fields())
    parts.push_back((is_list() ? "" : field.name + ":") + field.type.simple_name());
  return fmt::format("{}<{}>", name, fmt::join(parts, ","));
}

std::string DataType::sql_name() const {
  if (!fields_) return to_upper(simple_name());
  if (is(TypeKind::Array)) return fmt::format("ARRAY<{}>", element().sql_name());
  if (is(TypeKind::Map)) return fmt::format("MAP<{}, {}>", key().sql_name(), value().sql_name());
  std::vector<std::string> parts;
  for (const Field& field : fields()) {
    parts.push_back(fmt::format("{}: {}{}", backquoted_if_needed(field.name), field.type.sql_name(),
                                field.nullable ? "" : " NOT NULL"));
  }
  return fmt::format("STRUCT<{}>", fmt::join(parts, ", "));
}

bool operator==(const DataType& a, const DataType& b) {
  return a.kind_ == b.kind_ && a.first_ == b.first_ && a.second_ == b.second_ &&
         (a.fields_ == b.fields_ || a.fields() == b.fields());
}

bool same_type(const DataType& a, const DataType& b) {
  return a.kind_ == b.kind_ && a.first_ == b.first_ && a.second_ == b.second_ &&
         std::ranges::equal(a.fields(), b.fields(), [](const Field& x, const Field& y) {
           return x.name == y.name && same_type(x.type, y.type);
         });
}

}  // namespace firedrill
