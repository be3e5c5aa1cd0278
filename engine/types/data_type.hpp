#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/base/units.hpp"

namespace firedrill {

// The comment gives the C++ type of a value in a Column.
enum class TypeKind : std::uint8_t {
  Null,               // none
  Boolean,            // bool
  Byte,               // int8_t
  Short,              // int16_t
  Integer,            // int32_t
  Long,               // int64_t
  Float,              // float
  Double,             // double
  Decimal,            // Int128, unscaled
  String,             // std::string_view, UTF-8
  Binary,             // std::string_view
  Date,               // int32_t, days since 1970
  Timestamp,          // int64_t, microseconds since 1970 UTC
  TimestampNtz,       // int64_t, microseconds on a local clock
  YearMonthInterval,  // int32_t, months
  DayTimeInterval,    // int64_t, microseconds
  CalendarInterval,   // CalendarInterval
  Array,
  Map,
  Struct,
};

struct CalendarInterval {
  std::int32_t months = 0;
  std::int32_t days = 0;
  std::int64_t microseconds = 0;
  friend auto operator<=>(const CalendarInterval&, const CalendarInterval&) = default;
};

enum class IntervalField : std::uint8_t { Year, Month, Day, Hour, Minute, Second };

struct Field;
using Schema = std::vector<Field>;

// One of Spark's types. Cheap to copy.
class DataType {
 public:
  static constexpr int kMaxPrecision = 38;

  DataType() = default;
  // A type without parameters; decimal(10,0); or an interval over all of its fields.
  DataType(TypeKind kind);  // Implicit, so that TypeKind::Long can stand for the type.
  static DataType decimal(int precision, int scale);
  static DataType interval(IntervalField start, IntervalField end);
  static DataType array(DataType element, bool contains_null = true);
  static DataType map(DataType key, DataType value, bool value_contains_null = true);
  static DataType struct_of(Schema fields);

  [[nodiscard]] TypeKind kind() const { return kind_; }
  [[nodiscard]] bool is(TypeKind kind) const { return kind_ == kind; }
  [[nodiscard]] bool is_integral() const { return kind_ >= TypeKind::Byte && kind_ <= TypeKind::Long; }
  [[nodiscard]] bool is_floating() const { return is(TypeKind::Float) || is(TypeKind::Double); }
  [[nodiscard]] bool is_numeric() const { return kind_ >= TypeKind::Byte && kind_ <= TypeKind::Decimal; }
  [[nodiscard]] bool is_bytes() const { return is(TypeKind::String) || is(TypeKind::Binary); }
  [[nodiscard]] bool is_datetime() const {
    return kind_ >= TypeKind::Date && kind_ <= TypeKind::TimestampNtz;
  }
  [[nodiscard]] bool is_ansi_interval() const {
    return is(TypeKind::YearMonthInterval) || is(TypeKind::DayTimeInterval);
  }
  [[nodiscard]] bool is_list() const { return is(TypeKind::Array) || is(TypeKind::Map); }
  [[nodiscard]] bool is_nested() const { return kind_ >= TypeKind::Array; }
  [[nodiscard]] bool is_orderable() const;  // Holds no map and no calendar interval.
  [[nodiscard]] bool contains(TypeKind kind) const;

  [[nodiscard]] int precision() const { return first_; }
  [[nodiscard]] int scale() const { return second_; }
  [[nodiscard]] IntervalField start_field() const { return static_cast<IntervalField>(first_); }
  [[nodiscard]] IntervalField end_field() const { return static_cast<IntervalField>(second_); }

  // A struct's fields; an array's one element; a map's key and value.
  [[nodiscard]] const Schema& fields() const;
  [[nodiscard]] const DataType& element() const;
  [[nodiscard]] const DataType& key() const;
  [[nodiscard]] const DataType& value() const;
  [[nodiscard]] bool contains_null() const;  // Of an array's elements or a map's values.

  // Bytes of a value in a Column; 0 if not fixed.
  [[nodiscard]] int fixed_width() const;
  [[nodiscard]] std::int64_t default_size() const;  // What Spark's planner assumes for a value.
  [[nodiscard]] DataType as_nullable() const;       // At every depth.

  [[nodiscard]] std::string simple_name() const;  // As in dtypes: "bigint", "struct<a:int>".
  [[nodiscard]] std::string sql_name() const;     // As in errors: "BIGINT", "STRUCT<a: INT NOT NULL>".

  friend bool operator==(const DataType& a, const DataType& b);
  // Equal but for nullability.
  friend bool same_type(const DataType& a, const DataType& b);

 private:
  TypeKind kind_ = TypeKind::Null;
  std::uint8_t first_ = 0;
  std::uint8_t second_ = 0;
  std::shared_ptr<const Schema> fields_;
};

struct Field {
  std::string name;
  DataType type;
  bool nullable = true;
  std::string metadata;  // A JSON object, or empty. Not compared.

  friend bool operator==(const Field& a, const Field& b) {
    return a.name == b.name && a.type == b.type && a.nullable == b.nullable;
  }
};

// Calls `visit(T{})` with the C++ type of a value of `type`, which is neither null nor nested.
template <class Visit>
decltype(auto) with_value_type(const DataType& type, Visit&& visit) {
  using enum TypeKind;
  switch (type.kind()) {
    case Boolean:
      return visit(bool{});
    case Byte:
      return visit(std::int8_t{});
    case Short:
      return visit(std::int16_t{});
    case Integer:
    case Date:
    case YearMonthInterval:
      return visit(std::int32_t{});
    case Long:
    case Timestamp:
    case TimestampNtz:
    case DayTimeInterval:
      return visit(std::int64_t{});
    case Float:
      return visit(float{});
    case Double:
      return visit(double{});
    case Decimal:
      return visit(Int128{});
    case String:
    case Binary:
      return visit(std::string_view{});
    case CalendarInterval:
      return visit(firedrill::CalendarInterval{});
    default:
      invariant_broken("a type with plain values");
  }
}

inline int DataType::fixed_width() const {
  if (is(TypeKind::Null) || is_bytes() || is_nested()) return 0;
  return with_value_type(*this, [](auto value) { return static_cast<int>(sizeof(value)); });
}

}  // namespace firedrill
