#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/aggregate/fold.hpp"
#include "engine/functions/aggregate/percentages.hpp"
#include "engine/functions/aggregate/quantile_summary.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::aggregates {
namespace {

constexpr std::int32_t kDefaultAccuracy = 10'000;

struct ApproximatePercentile {
  using State = QuantileSummary;
  DataType type;
  Percentages percentages;
  double error;

  static bool any_order() { return false; }
  [[nodiscard]] auto adder(const Batch& arguments) const {
    const Column& given = arguments.columns[0];
    const Column values =
        type.is(Decimal) ? cast_column(given, Double, CastMode::Legacy, {}) : to_doubles(given);
    return [this, values](State& summary, std::int64_t row) {
      if (values.is_valid(row)) summary.insert(values.at<double>(row), error);
    };
  }
  [[nodiscard]] auto merger(const Batch& buffers) const {
    return [this, &buffers](State& summary, std::int64_t row) {
      summary.merge(State::deserialize(buffers.columns[0].text(row)), error);
    };
  }
  [[nodiscard]] std::vector<Column> buffers(std::span<State> summaries) const {
    ColumnBuilder bytes(Binary);
    for (State& summary : summaries) {
      summary.compress(error);
      bytes.append(summary.serialize());
    }
    return {bytes.finish()};
  }
  [[nodiscard]] Column results(std::span<State> summaries) const {
    ColumnBuilder quantiles(Double);
    for (State& summary : summaries) {
      summary.compress(error);
      for (const double fraction : percentages.fractions()) {
        summary.empty() ? quantiles.append_null() : quantiles.append(summary.quantile(fraction, error));
      }
    }
    const Column doubles = quantiles.finish();
    const Column values =
        type.is(Decimal) ? cast_column(doubles, type, CastMode::Legacy, {}) : from_doubles(doubles, type);
    return percentages.results(values, std::ssize(summaries));
  }
};

ExprPtr bind_approximate_percentile(CallSite& site) {
  site.expect_count(2, 3);
  if (site.size() == 2) site.arguments.push_back(integer_literal(kDefaultAccuracy));
  if (!site.type(0).is_datetime()) coerce_to_quantity(site, 0);
  const Percentages percentages(site, 1);
  if (!site.type(2).is_integral()) site.wrong_type(2, "INTEGRAL");
  const Column given = site.constant(2);
  const std::int64_t accuracy = given.is_valid(0) ? given.integer(0) : 0;
  if (accuracy <= 0 || accuracy > INT32_MAX) {
    site.mismatch(
        "VALUE_OUT_OF_RANGE",
        fmt::format("The accuracy must be between (0, 2147483647] (current value = {}L).", accuracy));
  }
  return bind_aggregate(
      site,
      {.result = percentages.result_type(site.type(0)),
       .buffers = {{"buf", Binary}},
       .start = folding(ApproximatePercentile{site.type(0), percentages, 1 / static_cast<double>(accuracy)}),
       .keeps_objects = true,
       .order_matters = true});
}

}  // namespace

void add_approximate_percentile(FunctionRegistry& registry) {
  registry.add({"percentile_approx",
                "col, percentage:lit, accuracy:lit=10000",
                "A value whose rank is within 1/accuracy of the percentile, or one for each percentile.",
                bind_approximate_percentile,
                {"approx_percentile"}});
}

}  // namespace firedrill::aggregates
