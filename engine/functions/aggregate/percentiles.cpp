// Exact percentiles, from a tally of each group's values.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/aggregate/collector.hpp"
#include "engine/functions/aggregate/fold.hpp"
#include "engine/functions/aggregate/percentages.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/rows/words.hpp"

namespace firedrill::aggregates {
namespace {

struct PercentileRule {
  Percentages percentages;
  bool ascending = true;
  bool interpolates = true;
};

// `totals` counts the rows up to and including each of the sorted values.
double percentile_of(const double* values, std::span<const std::int64_t> totals, double fraction,
                     bool interpolates) {
  const auto value_at = [&](double place) {
    return values[std::ranges::lower_bound(totals, static_cast<std::int64_t>(place) + 1) - totals.begin()];
  };
  const auto rows = static_cast<double>(totals.back());
  if (!interpolates) return value_at(std::ceil(rows * fraction) - 1);
  const double position = (rows - 1) * fraction;
  const double lower = std::floor(position);
  const double higher = std::ceil(position);
  if (lower == higher || value_at(lower) == value_at(higher)) return value_at(lower);
  return (higher - position) * value_at(lower) + (position - lower) * value_at(higher);
}

Column percentiles_of(const GroupLists& tallies, const PercentileRule& rule, const DataType& type) {
  const GroupLists sorted = tallies.sorted_by({tallies.entries.columns[0]}, {SortKey{rule.ascending}});
  const Column& given = sorted.entries.columns[0];
  const Column values =
      given.type().is(Decimal) ? cast_column(given, Double, CastMode::Legacy, {}) : to_doubles(given);
  const auto* counts = sorted.entries.columns[1].data<std::int64_t>();
  ColumnBuilder results(Double);
  std::vector<std::int64_t> totals;
  for (std::int64_t group = 0; group < sorted.size(); ++group) {
    const RowIndex first = sorted.starts[group];
    totals.clear();
    std::partial_sum(counts + first, counts + sorted.starts[group + 1], std::back_inserter(totals));
    for (const double fraction : rule.percentages.fractions()) {
      totals.empty()
          ? results.append_null()
          : results.append(percentile_of(values.data<double>() + first, totals, fraction, rule.interpolates));
    }
  }
  return rule.percentages.results(from_doubles(results.finish(), type), sorted.size());
}

// A row counts as often as its third argument says.
std::vector<Column> with_frequencies(const Batch& arguments) {
  const Column counts = to_words(where_all_valid(arguments, 2));
  const Column counted(
      {.size = arguments.rows,
       .validity = make_validity(arguments.rows, [&](std::int64_t row) {
         if (counts.is_valid(row) && counts.at<std::int64_t>(row) < 0) {
           fail(ErrorClass::IllegalArgument, "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION",
                fmt::format(
                    "Found the negative value in the frequency: {}L, but expected a positive integral value.",
                    counts.at<std::int64_t>(row)));
         }
         return counts.is_valid(row) && counts.at<std::int64_t>(row) > 0;
       })});
  return {arguments.columns[0].with_nulls_of(counted), counts};
}

ExprPtr bind_exact(CallSite& site, const PercentileRule& rule, std::string spelling = {}) {
  const DataType type = site.type(0).is_ansi_interval() ? site.type(0).kind() : Double;
  Collector collector =
      tally_of(site.type(0), [=](const GroupLists& tallies) { return percentiles_of(tallies, rule, type); });
  if (site.size() == 3) collector.entries_of = with_frequencies;
  Definition definition = define_collector(rule.percentages.result_type(type), std::move(collector));
  definition.order_matters = false;
  definition.variant = rule.ascending ? "" : "descending";
  definition.spelling = std::move(spelling);
  return bind_aggregate(site, std::move(definition));
}

ExprPtr bind_percentile(CallSite& site) {
  site.expect_count(2, 3);
  if (site.size() == 2) site.arguments.push_back(long_literal(1));
  coerce_to_quantity(site, 0);
  if (!site.type(2).is_integral()) site.coerce(2, Long);
  return bind_exact(site, {Percentages(site, 1)});
}

ExprPtr bind_median(CallSite& site) {
  site.expect_count(1);
  coerce_to_quantity(site, 0);
  return bind_exact(site, {Percentages(0.5)});
}

Binder ordered_percentile(bool interpolates) {
  return [=](CallSite& site) {
    site.expect_count(1);
    if (site.within_group.size() != 1 || site.distinct) {
      const char* reason = site.distinct               ? "DISTINCT_UNSUPPORTED"
                           : site.within_group.empty() ? "WITHIN_GROUP_MISSING"
                                                       : "WRONG_NUM_ORDERINGS";
      fail_analysis(fmt::format("INVALID_WITHIN_GROUP_EXPRESSION.{}", reason),
                    fmt::format("Invalid function {} with WITHIN GROUP. It needs WITHIN GROUP with one "
                                "ordering, and no DISTINCT.",
                                backquoted(site.name)));
    }
    const ExprPtr key = std::exchange(site.within_group, {})[0];
    const bool ascending = key->as<SortKey>()->ascending;
    std::string spelling = fmt::format("{} WITHIN GROUP (ORDER BY {}{})", site.text(),
                                       pretty_name(key->children[0]), ascending ? "" : " DESC");
    site.arguments.insert(site.arguments.begin(), key->children[0]);
    coerce_to_quantity(site, 0);
    return bind_exact(site, {Percentages(site, 1), ascending, interpolates}, std::move(spelling));
  };
}

}  // namespace

void add_percentiles(FunctionRegistry& registry) {
  registry.add({"median", "col", "The middle value, or the mean of the middle two.", bind_median});
  registry.add({"percentile", "col, percentage:lit, frequency:lit=1",
                "The exact percentile or percentiles, interpolated.", bind_percentile});
  registry.add({"percentile_cont", kSqlOnly, "The percentile of the WITHIN GROUP order, interpolated.",
                ordered_percentile(true)});
  registry.add({"percentile_disc", kSqlOnly,
                "The first value of the WITHIN GROUP order that reaches the percentile.",
                ordered_percentile(false)});
}

}  // namespace firedrill::aggregates
