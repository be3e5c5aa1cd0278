#pragma once

#include <array>
#include <cstdint>

namespace firedrill {

// The draws behind Spark's sampling with replacement: a Poisson distribution over the WELL19937c generator,
// as in Apache Commons Math, seeded for one partition.
class PoissonDraws {
 public:
  static constexpr double kLargestMean = 40;  // From here on Spark uses another algorithm.

  PoissonDraws(double mean, std::int64_t seed, int partition);
  int next();

 private:
  static constexpr int kWords = 624;

  std::uint32_t next_word();
  double next_double();

  double mean_;
  std::array<std::uint32_t, kWords> state_{};
  int index_ = 0;
};

}  // namespace firedrill
