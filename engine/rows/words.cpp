#include "engine/rows/words.hpp"

#include <bit>
#include <limits>

#include "engine/base/vectorized.hpp"
#include "engine/column/builder.hpp"

namespace firedrill {
namespace {

template <class T>
T normal_float(T value) {
  return value != value ? std::numeric_limits<T>::quiet_NaN() : value + T{0};
}

template <class T>
std::int64_t word_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<std::int64_t>(normal_float<double>(value));
    return bits ^ ((bits >> 63) & INT64_MAX);
  } else {
    return static_cast<std::int64_t>(value);
  }
}

template <class In, class Out, class Convert>
Column convert_values(const Column& column, const DataType& type, Convert convert) {
  const In* values = column.data<In>();
  return generate_column<Out>(type, column.size(), [=](std::int64_t row) { return convert(values[row]); })
      .with_nulls_of(column);
}

template <class In>
Column widen_to_words(const Column& column) {
  return convert_values<In, std::int64_t>(column, TypeKind::Long, [](In value) { return word_of(value); });
}

template <class Out>
Column narrow_words(const Column& words, const DataType& type) {
  return convert_values<std::int64_t, Out>(words, type,
                                           [](std::int64_t word) { return static_cast<Out>(word); });
}

FD_VECTORIZED WordRange range_of_all(std::span<const std::int64_t> words) {
  std::int64_t least = INT64_MAX;
  std::int64_t greatest = INT64_MIN;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::int64_t word = words[at];
    least = std::min(least, word);
    greatest = std::max(greatest, word);
  }
  return {least, greatest};
}

}  // namespace

bool fits_word(const DataType& type) {
  if (type.is(TypeKind::Decimal)) return type.precision() <= 18;
  return type.is(TypeKind::Null) || (type.fixed_width() > 0 && type.fixed_width() <= 8);
}

Column to_words(const Column& column) {
  const DataType& type = column.type();
  if (type.is(TypeKind::Null)) return Column::nulls(TypeKind::Long, column.size());
  if (type.is(TypeKind::Double)) return widen_to_words<double>(column);
  if (type.is(TypeKind::Float)) return widen_to_words<float>(column);
  switch (type.fixed_width()) {
    case 1:
      return widen_to_words<std::int8_t>(column);
    case 2:
      return widen_to_words<std::int16_t>(column);
    case 4:
      return widen_to_words<std::int32_t>(column);
    case 8:
      return column.with_type(TypeKind::Long);
    default:
      return widen_to_words<Int128>(column);
  }
}

Column from_words(const Column& words, const DataType& type) {
  if (type.is(TypeKind::Null)) return Column::nulls(type, words.size());
  switch (type.fixed_width()) {
    case 1:
      return narrow_words<std::int8_t>(words, type);
    case 2:
      return narrow_words<std::int16_t>(words, type);
    case 4:
      return narrow_words<std::int32_t>(words, type);
    case 8:
      return words.with_type(type);
    default:
      return narrow_words<Int128>(words, type);
  }
}

Column normalize_floats(const Column& column) {
  const DataType& type = column.type();
  if (!type.contains(TypeKind::Double) && !type.contains(TypeKind::Float)) return column;
  Column::Layout layout = column.layout();
  if (type.is(TypeKind::Double)) {
    layout.values = convert_values<double, double>(column, type, normal_float<double>).layout().values;
  } else if (type.is(TypeKind::Float)) {
    layout.values = convert_values<float, float>(column, type, normal_float<float>).layout().values;
  }
  for (Column& child : layout.children) child = normalize_floats(child);
  return Column(std::move(layout));
}

std::vector<Column> without_structs(const Column& column) {
  if (!column.type().is(TypeKind::Struct)) return {column};
  std::vector<Column> flat{repeat(scalar(TypeKind::Boolean, true), 0, column.size()).with_nulls_of(column)};
  for (const Column& field : column.layout().children) flat.append_range(without_structs(field));
  return flat;
}

WordRange range_of(std::span<const std::int64_t> words) { return range_of_all(words); }

WordRange range_of(const Column& words) {
  const std::span values(words.data<std::int64_t>(), words.size());
  if (!words.may_have_nulls()) return range_of_all(values);
  WordRange range;
  for (std::int64_t row = 0; row < words.size(); ++row) {
    const bool is_valid = words.is_valid(row);
    range.include({is_valid ? values[row] : INT64_MAX, is_valid ? values[row] : INT64_MIN});
  }
  return range;
}

}  // namespace firedrill
