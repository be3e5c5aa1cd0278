// HyperLogLog++ (Heule, Nunkesser and Hall, 2013) with Spark's hash and registers, so that it errs as Spark
// does.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "engine/expr/display.hpp"
#include "engine/functions/aggregate/fold.hpp"
#include "engine/functions/aggregate/hyperloglog_data.hpp"
#include "engine/rows/row_hash.hpp"

namespace firedrill::aggregates {
namespace {

constexpr int kRegisterBits = 6;
constexpr int kRegistersPerWord = 10;
constexpr std::uint64_t kRegisterMask = (1U << kRegisterBits) - 1;

// The mean of the biases at the six nearest raw estimates.
double bias_at(double estimate, const HllCorrections& data) {
  constexpr std::ptrdiff_t kNeighbours = 6;
  const std::span<const double> raw = data.raw_estimates;
  std::ptrdiff_t low =
      std::max<std::ptrdiff_t>(std::ranges::lower_bound(raw, estimate) - raw.begin() - kNeighbours + 1, 0);
  std::ptrdiff_t high = std::min(low + kNeighbours, std::ssize(raw));
  for (; high < std::ssize(raw) && std::abs(estimate - raw[high]) < std::abs(estimate - raw[low]); ++high)
    ++low;
  return std::accumulate(data.biases.begin() + low, data.biases.begin() + high, 0.0) /
         static_cast<double>(high - low);
}

struct ApproximateCount {
  using State = std::vector<std::uint8_t>;  // The registers; none while all are zero.
  int precision;

  [[nodiscard]] std::size_t registers() const { return std::size_t{1} << precision; }
  [[nodiscard]] std::size_t words() const { return registers() / kRegistersPerWord + 1; }

  static bool any_order() { return true; }
  [[nodiscard]] auto adder(const Batch& arguments) const {
    const Column& values = arguments.columns[0];
    return [this, &values, hashes = xxhash64_rows({&values, 1}, arguments.rows)](State& state,
                                                                                 std::int64_t row) {
      if (values.is_null(row)) return;
      if (state.empty()) state.resize(words() * kRegistersPerWord);
      const auto hash = static_cast<std::uint64_t>(hashes[row]);
      std::uint8_t& rank = state[hash >> (64 - precision)];
      rank =
          std::max<int>(rank, std::countl_zero(hash << precision | std::uint64_t{1} << (precision - 1)) + 1);
    };
  }
  [[nodiscard]] auto merger(const Batch& buffers) const {
    return [this, &buffers](State& state, std::int64_t row) {
      state.resize(words() * kRegistersPerWord);
      for (std::size_t word = 0; word < words(); ++word) {
        std::uint8_t* rank = &state[word * kRegistersPerWord];
        for (auto bits = buffers.columns[word].at<std::uint64_t>(row); bits != 0;
             bits >>= kRegisterBits, ++rank) {
          *rank = std::max<std::uint8_t>(*rank, bits & kRegisterMask);
        }
      }
    };
  }
  [[nodiscard]] std::vector<Column> buffers(std::span<State> states) const {
    std::vector<Column> columns;
    for (std::size_t word = 0; word < words(); ++word) {
      columns.push_back(column_of<std::uint64_t>(Long, states, [&](const State& state) {
        std::uint64_t bits = 0;
        for (int at = 0; !state.empty() && at < kRegistersPerWord; ++at) {
          bits |= std::uint64_t{state[word * kRegistersPerWord + at]} << (at * kRegisterBits);
        }
        return bits;
      }));
    }
    return columns;
  }
  [[nodiscard]] Column results(std::span<State> states) const {
    return column_of<std::int64_t>(
        Long, states, [&](const State& state) { return state.empty() ? 0 : std::llround(estimate(state)); });
  }

  [[nodiscard]] double estimate(const State& state) const {
    double inverse_sum = 0;
    double zeros = 0;
    for (const std::uint8_t rank : std::span(state).first(registers())) {
      inverse_sum += 1 / static_cast<double>(std::uint64_t{1} << rank);
      zeros += rank == 0 ? 1 : 0;
    }
    const auto m = static_cast<double>(registers());
    const double alpha = precision == 4   ? 0.673
                         : precision == 5 ? 0.697
                         : precision == 6 ? 0.709
                                          : 0.7213 / (1 + 1.079 / m);
    const double raw = alpha * m * m / inverse_sum;
    const HllCorrections& data = hll_corrections(precision);
    if (zeros > 0) {
      const double linear = m * std::log(m / zeros);
      if (linear <= data.linear_counting_limit || raw <= 2.5 * m) return linear;
    }
    return raw < 5 * m ? raw - bias_at(raw, data) : raw;
  }
};

ExprPtr bind_approximate_count(CallSite& site) {
  site.expect_count(1, 2);
  double deviation = 0.05;
  if (site.size() == 2) {
    site.coerce(1, Double);
    const Column given = site.constant(1);
    deviation = given.is_valid(0) ? given.at<double>(0) : 0;
    site.arguments.pop_back();
  }
  const double precision = std::ceil(2 * std::log(1.106 / deviation) / std::log(2.0));
  if (!(precision >= kLeastHllPrecision)) {
    fail_analysis("FAILED_FUNCTION_CALL",
                  "The function `approx_count_distinct` needs an error of at most 39%.");
  }
  if (precision > kGreatestHllPrecision) not_supported("approx_count_distinct with an error below 0.0022");
  const ApproximateCount op{static_cast<int>(precision)};
  Schema buffers;
  while (buffers.size() < op.words()) buffers.push_back({fmt::format("MS[{}]", buffers.size()), Long});
  return bind_aggregate(site, {.result = Long,
                               .nullable = false,
                               .buffers = buffers,
                               .start = folding(op),
                               .variant = std::to_string(op.precision)});
}

}  // namespace

void add_approximate_count(FunctionRegistry& registry) {
  registry.add({"approx_count_distinct",
                "col, rsd:lit=None",
                "An estimate of the number of distinct values, with the relative standard deviation `rsd`.",
                bind_approximate_count,
                {},
                {"approxCountDistinct"}});
}

}  // namespace firedrill::aggregates
