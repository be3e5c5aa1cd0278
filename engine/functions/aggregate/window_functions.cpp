// Binds the ranking and offset functions. engine/operators/window computes them.
#include <fmt/format.h>

#include "engine/expr/build.hpp"
#include "engine/functions/aggregate/binding.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::aggregates {
namespace {

using WindowKind = WindowFunction::Kind;

ExprPtr bind_window_call(const CallSite& site, const DataType& type, bool nullable,
                         const WindowFunction& function, std::string spelling = {}) {
  refuse_within_group(site);
  Expr call{.node = WindowCall{site.name, std::make_shared<WindowFunction>(function)},
            .children = site.arguments,
            .type = type,
            .nullable = nullable,
            .origin = site.origin};
  if (!spelling.empty()) call.spelling = [text = std::move(spelling)] { return text; };
  return make_expr(std::move(call));
}

Binder ranking_by(WindowKind kind, TypeKind type, std::string_view shown_as) {
  return [=](CallSite& site) {
    site.expect_count(0, shown_as.empty() ? 0 : CallSite::kAny);  // Spark ignores a rank's arguments.
    site.arguments.clear();
    return bind_window_call(site, type, false, {kind}, std::string(shown_as));
  };
}

std::int64_t constant_count(CallSite& site, std::size_t index, std::string_view name, bool positive) {
  site.coerce(index, Integer);
  const Column value = site.constant(index);
  if (value.is_null(0)) site.mismatch("UNEXPECTED_NULL", fmt::format("The {} must not be null.", name));
  if (positive && value.integer(0) <= 0) {
    site.mismatch(
        "VALUE_OUT_OF_RANGE",
        fmt::format("The {} must be between (0, 2147483647] (current value = {}).", name, value.integer(0)));
  }
  return value.integer(0);
}

ExprPtr bind_ntile(CallSite& site) {
  site.expect_count(0, 1);
  if (site.size() == 0) site.arguments.push_back(integer_literal(1));
  const std::int64_t buckets = constant_count(site, 0, "buckets", true);
  return bind_window_call(site, Integer, false, {WindowKind::Ntile, buckets});
}

Binder shift_by(int direction) {
  return [=](CallSite& site) {
    site.expect_count(1, 3);
    if (site.size() == 1) site.arguments.push_back(integer_literal(1));
    if (site.size() == 2) site.arguments.push_back(null_literal());
    const std::int64_t offset = constant_count(site, 1, "offset", false);
    const bool nullable = site[0]->nullable || site[2]->nullable;
    if (site.type(0).is(Null)) site.arguments[0] = implicit_cast(site[0], site.type(2), site.conf);
    const DataType type = site.type(0).as_nullable();
    if (!same_type(site.type(2), type) && !site.type(2).is(Null) &&
        !can_cast_implicitly(site.type(2), type, site.conf)) {
      site.wrong_type(2, type.sql_name());
    }
    site.arguments[2] = implicit_cast(site[2], type, site.conf);
    return bind_window_call(site, site.type(0), nullable,
                            {WindowKind::Shift, direction * offset, site.ignore_nulls.value_or(false)});
  };
}

ExprPtr bind_nth_value(CallSite& site) {
  site.expect_count(2, 3);
  const bool ignore_nulls = take_ignore_nulls(site, 2);
  const std::int64_t offset = constant_count(site, 1, "offset", true);
  return bind_window_call(site, site.type(0), true, {WindowKind::NthValue, offset, ignore_nulls},
                          ignore_nulls ? site.text() + " ignore nulls" : "");
}

}  // namespace

void add_window_functions(FunctionRegistry& registry) {
  using enum WindowFunction::Kind;
  registry.add({"row_number", "", "The row's place in its window partition, from 1.",
                ranking_by(RowNumber, Integer, "")});
  registry.add({"rank", "", "One more than the number of rows that come strictly before this one.",
                ranking_by(Rank, Integer, "RANK()")});
  registry.add({"dense_rank", "", "The rank without gaps after ties.",
                ranking_by(DenseRank, Integer, "DENSE_RANK()")});
  registry.add({"percent_rank", "", "The rank, scaled to run from 0 to 1.",
                ranking_by(PercentRank, Double, "PERCENT_RANK()")});
  registry.add({"cume_dist", "", "The fraction of rows that come before this one or tie with it.",
                ranking_by(CumeDist, Double, "")});
  registry.add({"ntile", "n:lit", "Which of `n` even buckets the row is in, from 1.", bind_ntile});
  registry.add({"lag", "col, offset:lit=1, default:lit=None", "The value `offset` rows before this one.",
                shift_by(-1)});
  registry.add({"lead", "col, offset:lit=1, default:lit=None", "The value `offset` rows after this one.",
                shift_by(1)});
  registry.add({"nth_value", "col, offset:lit, ignoreNulls:lit=False",
                "The value in row `offset` of the frame, from 1.", bind_nth_value});
}

}  // namespace firedrill::aggregates
