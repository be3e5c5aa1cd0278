#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace firedrill::aggregates {

// Greenwald and Khanna's summary of a stream of numbers ("Space-efficient online computation of quantile
// summaries", 2001), with Spark's buffer sizes and rounding, on which its answers depend.
// `error` is the same in every call: the largest error of a rank, as a fraction of the count.
class QuantileSummary {
 public:
  void insert(double value, double error);
  void compress(double error);
  [[nodiscard]] bool empty() const { return count_ == 0; }

  // These need compressed summaries.
  void merge(const QuantileSummary& other, double error);
  [[nodiscard]] double quantile(double fraction, double error) const;
  [[nodiscard]] std::string serialize() const;  // As long as Spark's.
  static QuantileSummary deserialize(std::string_view bytes);

 private:
  struct Sample {
    double value;
    std::int64_t gap;    // Its least possible rank, less that of the sample before.
    std::int64_t slack;  // Its greatest possible rank, less its least.
  };

  void insert_pending(double error);
  void merge_neighbours(double error);

  std::vector<Sample> samples_;
  std::vector<double> pending_;
  std::int64_t count_ = 0;  // Without the pending values.
  bool compressed_ = true;
};

}  // namespace firedrill::aggregates
