#include "engine/functions/cast/rules.hpp"

#include <algorithm>

#include "engine/functions/cast/type_kinds.hpp"
#include "engine/values/decimal.hpp"

namespace firedrill {
namespace {

using namespace type_kinds;

template <class Test>
bool all_fields(const DataType& from, const DataType& to, const Test& test) {
  return from.kind() == to.kind() && std::ranges::equal(from.fields(), to.fields(), test);
}

int whole_digits_of(const DataType& decimal) { return decimal.precision() - decimal.scale(); }

bool decimal_holds(const DataType& decimal, const DataType& other) {
  if (!other.is_integral() && !other.is(Decimal)) return false;
  const DataType needed = decimal_type_for(other);
  return whole_digits_of(decimal) >= whole_digits_of(needed) && decimal.scale() >= needed.scale();
}

bool is_exact_number(const DataType& type) { return type.is_integral() || type.is(Decimal); }

}  // namespace

bool can_cast(const DataType& from, const DataType& to, CastMode mode) {
  if (from == to || from.is(Null) || to.is(String)) return true;
  if (from.is_nested() || to.is_nested()) {
    const bool makes_nulls = mode != CastMode::Ansi;
    return all_fields(from, to, [&](const Field& a, const Field& b) {
      return can_cast(a.type, b.type, mode) &&
             (b.nullable || !(a.nullable || (makes_nulls && cast_may_give_null(a.type, b.type))));
    });
  }
  if (from.is(String)) return !to.is(Null);
  if (from.kind() == to.kind() || (from.is_datetime() && to.is_datetime())) return true;
  if (from.is_ansi_interval() || to.is_ansi_interval()) return is_exact_number(from) || is_exact_number(to);
  if (from.is_numeric() && (to.is_numeric() || to.is(Boolean) || to.is(Timestamp))) return true;
  if (to.is_numeric() && (from.is(Boolean) || from.is(Timestamp))) return true;
  if (mode != CastMode::Legacy) return false;
  return (from.is_integral() && to.is(Binary)) || (from.is(Boolean) && to.is(Timestamp)) ||
         (from.is(Date) && to.is_numeric()) || ((from.is(Date) || from.is(Timestamp)) && to.is(Boolean));
}

bool can_store(const DataType& from, const DataType& to) {
  if (from.is(Null)) return true;
  if (from.is_nested())
    return all_fields(from, to, [](const Field& a, const Field& b) { return can_store(a.type, b.type); });
  return from.kind() == to.kind() || to.is(String) || (from.is_numeric() && to.is_numeric()) ||
         (from.is_datetime() && to.is_datetime());
}

bool is_lossless_cast(const DataType& from, const DataType& to) {
  if (from == to || from.is(Null)) return true;
  if (from.is_nested()) {
    return all_fields(from, to, [](const Field& a, const Field& b) {
      return (b.nullable || !a.nullable) && is_lossless_cast(a.type, b.type);
    });
  }
  if (to.is(Decimal)) return decimal_holds(to, from);
  if (from.is(Decimal) && to.is_integral())
    return from.scale() == 0 && from.precision() < decimal_type_for(to).precision() - (to.is(Long) ? 1 : 0);
  if (from.is_numeric() && to.is_numeric()) return from.kind() < to.kind();
  if (from.is_datetime() && to.is_datetime()) return !to.is(Date);
  return to.is(String) || (from.is(Timestamp) && to.is(Long)) || (from.is(Long) && to.is(Timestamp)) ||
         from.kind() == to.kind();
}

bool cast_may_give_null(const DataType& from, const DataType& to) {
  if (from.is(Null) || from == to || to.is(String)) return false;
  if (from.is(String)) return !to.is(Binary);
  if (from.is(Timestamp) && to.is_integral()) return !to.is(Long);
  if (from.is_floating() && to.is(Timestamp)) return true;
  if (to.is(Date)) return !from.is(Timestamp);
  if (from.is(Date)) return !to.is(Timestamp);
  if (to.is(Decimal)) {
    if (from.is(Boolean)) return whole_digits_of(to) < 1;
    return !decimal_holds(to, from) && !(from.is(Decimal) && whole_digits_of(to) > whole_digits_of(from));
  }
  return (from.is_floating() || from.is(Decimal)) && to.is_integral();
}

std::optional<DataType> tightest_type(const DataType& a, const DataType& b, bool ansi) {
  if (a == b || b.is(Null)) return a;
  if (a.is(Null)) return b;
  if (a.is(Decimal) != b.is(Decimal)) {
    const DataType& decimal = a.is(Decimal) ? a : b;
    return decimal_holds(decimal, a.is(Decimal) ? b : a) ? std::optional(decimal) : std::nullopt;
  }
  if (a.is_numeric() && b.is_numeric() && !a.is(Decimal)) {
    const TypeKind wider = std::max(a.kind(), b.kind());
    return ansi && wider == Float ? Double : wider;
  }
  if (a.is_datetime() && b.is_datetime())
    return a.is(Timestamp) || b.is(Timestamp) ? Timestamp : TimestampNtz;
  if (a.is_ansi_interval() && a.kind() == b.kind())
    return DataType::interval(std::min(a.start_field(), b.start_field()),
                              std::max(a.end_field(), b.end_field()));
  return std::nullopt;
}

std::optional<DataType> ansi_type_for_string(const DataType& other) {
  if (other.is_numeric()) return other.is_integral() ? Long : Double;
  if (other.is(Null)) return String;
  if (other.is_nested() || other.is_ansi_interval() || other.is(TypeKind::CalendarInterval))
    return std::nullopt;
  return other;
}

}  // namespace firedrill
