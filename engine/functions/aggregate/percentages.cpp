#include "engine/functions/aggregate/percentages.hpp"

#include <fmt/format.h>

#include "engine/column/builder.hpp"
#include "engine/expr/display.hpp"
#include "engine/rows/words.hpp"

namespace firedrill::aggregates {

Percentages::Percentages(CallSite& site, std::size_t index) : is_array_(site.type(index).is(Array)) {
  site.coerce(index, is_array_ ? DataType::array(Double) : DataType(Double));
  Column given = site.constant(index);
  if (is_array_ && given.is_valid(0)) given = given.compacted().child();
  for (std::int64_t at = 0; at < given.size(); ++at) {
    if (given.is_null(at)) site.mismatch("UNEXPECTED_NULL", "The percentage must not be null.");
    fractions_.push_back(given.at<double>(at));
    if (fractions_.back() >= 0 && fractions_.back() <= 1) continue;
    site.mismatch("VALUE_OUT_OF_RANGE",
                  fmt::format("The percentage must be between [0.0, 1.0] (current value = {}D).",
                              pretty_name(site[index])));
  }
}

DataType Percentages::result_type(const DataType& value) const {
  return is_array_ ? DataType::array(value, false) : value;
}

Column Percentages::results(const Column& values, std::int64_t groups) const {
  if (!is_array_) return values;
  const std::int64_t width = std::ssize(fractions_);
  ColumnBuilder arrays(result_type(values.type()), groups);
  for (std::int64_t group = 0; group < groups; ++group) {
    if (width == 0 || values.is_null(group * width)) {
      arrays.append_null();
      continue;
    }
    for (std::int64_t at = 0; at < width; ++at) arrays.child().append_from(values, group * width + at);
    arrays.end_nested();
  }
  return arrays.finish();
}

Column from_doubles(const Column& doubles, const DataType& type) {
  if (type.is(Double)) return doubles;
  const auto* values = doubles.data<double>();
  if (type.is(Float)) {
    return generate_column<float>(type, doubles.size(),
                                  [&](std::int64_t row) { return static_cast<float>(values[row]); })
        .with_nulls_of(doubles);
  }
  const Column words = generate_column<std::int64_t>(Long, doubles.size(), [&](std::int64_t row) {
    return values[row] >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(values[row]);
  });
  return from_words(words.with_nulls_of(doubles), type);
}

}  // namespace firedrill::aggregates
