// grouping() and grouping_id(). The id of a grouping set has a 1 for each key that the set leaves out.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/functions/call_site.hpp"
#include "engine/functions/cast/cast.hpp"

namespace firedrill::analysis {
namespace {

const Grouping& grouping_sets_of(const Scope& scope) {
  if (!scope.grouping || !scope.grouping->set_id) {
    fail_analysis("UNSUPPORTED_GROUPING_EXPRESSION",
                  "grouping()/grouping_id() can only be used with GroupingSets/Cube/Rollup.");
  }
  return *scope.grouping;
}

}  // namespace

ExprPtr bind_grouping(const Exprs& arguments, const Scope& scope) {
  const CallSite site{.name = "grouping", .arguments = arguments, .conf = scope.env.conf};
  site.expect_count(1);
  const Grouping& grouping = grouping_sets_of(scope);
  const auto key = std::ranges::find_if(grouping.written,
                                        [&](const ExprPtr& each) { return same_meaning(each, site[0]); });
  if (key == grouping.written.end()) {
    fail_analysis("GROUPING_COLUMN_MISMATCH",
                  fmt::format("Column of grouping ({}) can't be found in grouping columns {}.",
                              in_quotes(site[0]), in_quotes(grouping.written)));
  }
  const auto later_keys = static_cast<std::int32_t>(grouping.written.end() - key - 1);
  const ExprPtr bit =
      call("&", {call("shiftright", {grouping.set_id, integer_literal(later_keys)}), long_literal(1)});
  return site.defined_as(implicit_cast(bit, TypeKind::Byte, site.conf));
}

ExprPtr bind_grouping_id(const Exprs& arguments, const Scope& scope) {
  const Grouping& grouping = grouping_sets_of(scope);
  if (!arguments.empty() && !std::ranges::equal(arguments, grouping.written, same_meaning)) {
    fail_analysis("GROUPING_ID_COLUMN_MISMATCH",
                  fmt::format("Columns of grouping_id ({}) does not match grouping columns ({}).",
                              in_quotes(arguments), in_quotes(grouping.written)));
  }
  return CallSite{.name = "grouping_id", .arguments = arguments, .conf = scope.env.conf}.defined_as(
      grouping.set_id);
}

}  // namespace firedrill::analysis
