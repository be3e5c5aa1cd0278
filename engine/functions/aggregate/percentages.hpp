#pragma once

#include "engine/functions/aggregate/binding.hpp"

namespace firedrill::aggregates {

// What a percentile function is asked for: one fraction, or an array of them.
class Percentages {
 public:
  Percentages(CallSite& site, std::size_t index);  // Coerces and checks that argument.
  explicit Percentages(double fraction) : fractions_{fraction} {}

  [[nodiscard]] const std::vector<double>& fractions() const { return fractions_; }
  [[nodiscard]] DataType result_type(const DataType& value) const;
  // From a value for each fraction of each group, all of them NULL for a group without rows.
  [[nodiscard]] Column results(const Column& values, std::int64_t groups) const;

 private:
  std::vector<double> fractions_;
  bool is_array_ = false;
};

// The reverse of to_doubles(), which truncates as a JVM does.
Column from_doubles(const Column& doubles, const DataType& type);

}  // namespace firedrill::aggregates
