#include <algorithm>
#include <vector>

#include "engine/functions/cast/rules.hpp"
#include "engine/functions/cast/type_kinds.hpp"
#include "engine/values/decimal.hpp"

// Mirrors Spark's TypeCoercion and AnsiTypeCoercion.
namespace firedrill {
namespace {

using namespace type_kinds;

std::optional<DataType> wider_type(const DataType& a, const DataType& b, const Conf& conf);

// Past 38 digits, the fraction gives way.
DataType wider_decimal(const DataType& a, const DataType& b) {
  const int whole = std::max(a.precision() - a.scale(), b.precision() - b.scale());
  const int scale = std::min(std::max(a.scale(), b.scale()), DataType::kMaxPrecision - whole);
  return DataType::decimal(whole + scale, scale);
}

std::optional<DataType> wider_nested_type(const DataType& a, const DataType& b, const Conf& conf) {
  if (a.kind() != b.kind() || a.fields().size() != b.fields().size()) return std::nullopt;
  Schema fields = a.fields();
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field& field = fields[index];
    const Field& other = b.fields()[index];
    const std::optional<DataType> type = wider_type(field.type, other.type, conf);
    if (!type || !conf.same_name(field.name, other.name)) return std::nullopt;
    field.nullable = field.nullable || other.nullable || cast_may_give_null(field.type, *type) ||
                     cast_may_give_null(other.type, *type);
    field.type = *type;
  }
  if (a.is(Array)) return DataType::array(fields[0].type, fields[0].nullable);
  if (a.is(Struct)) return DataType::struct_of(std::move(fields));
  if (fields[0].nullable) return std::nullopt;
  return DataType::map(fields[0].type, fields[1].type, fields[1].nullable);
}

std::optional<DataType> wider_type(const DataType& a, const DataType& b, const Conf& conf) {
  if (a == b) return a;
  if (std::optional<DataType> tight = tightest_type(a, b, conf.ansi())) return tight;
  if (a.is_numeric() && b.is_numeric())
    return a.is_floating() || b.is_floating() ? Double
                                              : wider_decimal(decimal_type_for(a), decimal_type_for(b));
  if (a.is_nested() && b.is_nested()) return wider_nested_type(a, b, conf);
  if (!a.is(String) && !b.is(String)) return std::nullopt;
  const DataType& other = a.is(String) ? b : a;
  if (conf.ansi()) return ansi_type_for_string(other);
  if (other.is_numeric() || other.is_datetime() || other.is_ansi_interval()) return String;
  return std::nullopt;
}

bool holds_strings(const DataType& type) {
  return type.is(String) || (type.is(Array) && holds_strings(type.element()));
}

}  // namespace

std::optional<DataType> common_type(std::span<const DataType> types, const Conf& conf) {
  std::vector<DataType> ordered(types.begin(), types.end());
  // With ANSI off, two types that have nothing in common may still meet in a string.
  if (!conf.ansi()) std::ranges::stable_partition(ordered, holds_strings);
  std::optional<DataType> common = DataType(Null);
  for (const DataType& type : ordered) {
    if (common) common = wider_type(*common, type, conf);
  }
  return common;
}

bool can_cast_implicitly(const DataType& from, const DataType& to, const Conf& conf) {
  if (from.is(Null) || same_type(from, to)) return true;
  if (from.is_list() && from.kind() == to.kind()) {
    return std::ranges::equal(from.fields(), to.fields(), [&](const Field& a, const Field& b) {
      return can_cast_implicitly(a.type, b.type, conf);
    });
  }
  if (from.is(String)) {
    return to.is_numeric() || to.is_datetime() || to.is(Binary) ||
           (conf.ansi() && (to.is(Boolean) || to.is_ansi_interval()));
  }
  return can_store(from, to) && (conf.ansi() || (!from.is_nested() && !from.is(TypeKind::CalendarInterval)));
}

}  // namespace firedrill
