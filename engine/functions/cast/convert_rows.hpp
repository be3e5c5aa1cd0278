#pragma once

#include <optional>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"

namespace firedrill {

// A fixed-width column from `convert(value)`, which sees no NULL and gives an optional. For a row that it
// gives none for, `reject(row)` throws, or returns so that the row is NULL.
template <class In, class Convert, class Reject>
Column convert_rows(const Column& values, const DataType& to, const Convert& convert, const Reject& reject) {
  using Out = std::invoke_result_t<Convert, In>::value_type;
  std::vector<bool> rejected;
  const Column result = generate_column<Out>(to, values.size(), [&](std::int64_t row) {
    if (values.is_null(row)) return Out{};
    if (const std::optional<Out> value = convert(values.at<In>(row))) return *value;
    reject(row);
    rejected.resize(values.size());
    rejected[row] = true;
    return Out{};
  });
  if (rejected.empty()) return result.with_nulls_of(values);
  Column::Layout layout = result.layout();
  layout.validity =
      make_validity(values.size(), [&](std::int64_t row) { return values.is_valid(row) && !rejected[row]; });
  return Column(std::move(layout));
}

// Calls `visit(T{})` with the signed integer type that holds a value of `type`.
template <class Visit>
decltype(auto) with_integer_type(const DataType& type, Visit&& visit) {
  switch (type.fixed_width()) {
    case 1:
      return visit(std::int8_t{});
    case 2:
      return visit(std::int16_t{});
    case 4:
      return visit(std::int32_t{});
    default:
      return visit(std::int64_t{});
  }
}

template <class In, class Function>
Column map_values(const Column& values, const DataType& to, const Function& function) {
  const In* const input = values.data<In>();
  return generate_column<std::invoke_result_t<Function, In>>(
             to, values.size(), [&](std::int64_t row) { return function(input[row]); })
      .with_nulls_of(values);
}

// Java's conversion of a double: NaN is zero, and anything out of range is the nearest limit.
template <class Integer>
constexpr Integer saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (value != value) return 0;
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return value <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<Integer>(value);
}

// Whether an integer fits a type held in 1 to 8 bytes.
inline bool fits_width(Int128 value, int bytes) {
  const Int128 limit = Int128{1} << (8 * bytes - 1);
  return value >= -limit && value < limit;
}

// Keeps the low bytes of longs.
inline Column narrow_longs(const Column& longs, const DataType& to) {
  if (to.fixed_width() == 8) return longs.with_type(to);
  return with_integer_type(to, [&]<class T>(T) {
    return map_values<std::int64_t>(longs, to, [](std::int64_t value) { return static_cast<T>(value); });
  });
}

}  // namespace firedrill
