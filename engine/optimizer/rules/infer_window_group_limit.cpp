// Mirrors InferWindowGroupLimit: to keep the top rows of each group, each task can drop its others before the
// shuffle.
#include "engine/expr/aggregate_function.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

// The highest rank that the conditions let through.
std::optional<std::int64_t> highest_rank(const Exprs& conditions, ColumnId rank) {
  std::optional<std::int64_t> highest;
  for (const ExprPtr& condition : conditions) {
    if (!condition->is<Call>() || condition->children.size() != 2) continue;
    const bool reversed = condition->children[0]->is<Literal>();
    const ExprPtr& column = condition->children[reversed ? 1 : 0];
    const ExprPtr& bound = condition->children[reversed ? 0 : 1];
    if (!column->is<Attribute>() || id_of(column) != rank || !bound->is<Literal>() || is_null(bound))
      continue;
    const bool strict = condition->is_call(reversed ? ">" : "<");
    if (!strict && !condition->is_call("=") && !condition->is_call(reversed ? ">=" : "<=")) continue;
    highest =
        std::min(highest.value_or(INT64_MAX), bound->as<Literal>()->value.integer(0) - (strict ? 1 : 0));
  }
  return highest;
}

// Dropping later rows does not change its value for earlier ones.
bool sees_only_earlier_rows(const ExprPtr& function) {
  using enum WindowFunction::Kind;
  const ExprPtr& windowed = without_alias(function);
  const Windowed& frame = *windowed->as<Windowed>();
  const auto* call = windowed->children[0]->as<WindowCall>();
  const bool needs_size =
      call != nullptr && (call->function->kind == PercentRank || call->function->kind == Ntile);
  return frame.rows && frame.lower == FrameBound::UnboundedPreceding &&
         frame.upper == FrameBound::CurrentRow && !needs_size;
}

PlanPtr with_group_limit(const PlanPtr& plan, std::int64_t threshold) {
  using enum WindowFunction::Kind;
  const Window* window = plan->is<Filter>() ? plan->child()->as<Window>() : nullptr;
  if (window == nullptr || window->order_by.empty() ||
      !std::ranges::all_of(window->functions, sees_only_earlier_rows))
    return plan;
  const PlanPtr& input = plan->child()->child();

  std::optional<std::pair<bool, std::int64_t>>
      best;  // row_number first, since it has no ties; then the lowest.
  ExprPtr rank;
  for (const ExprPtr& function : window->functions) {
    const ExprPtr& call = without_alias(function)->children[0];
    if (!call->is<WindowCall>() || call->as<WindowCall>()->function->kind > DenseRank) continue;
    const std::optional<std::int64_t> limit =
        highest_rank(conjuncts(plan->as<Filter>()->condition), id_of(function));
    const std::pair candidate{call->as<WindowCall>()->function->kind != RowNumber, limit.value_or(0)};
    if (!limit || (best && *best <= candidate)) continue;
    best = candidate;
    rank = call;
  }
  if (!best) return plan;
  const auto [has_ties, limit] = *best;
  if (limit > threshold || max_rows(input).value_or(INT64_MAX) <= limit) return plan;
  if (limit <= 0) return empty_like(plan);
  const PlanPtr limited =
      window->partition_by.empty() && !has_ties
          ? make_plan(Limit{limit}, {make_plan(Sort{window->order_by}, {input})})
          : make_plan(WindowGroupLimit{window->partition_by, window->order_by, rank, limit}, {input});
  return with_children(plan, {with_children(plan->child(), {limited})});
}

}  // namespace

PlanPtr infer_window_group_limit(const PlanPtr& plan, const Context& context) {
  const std::int64_t threshold = context.conf.integer("spark.sql.optimizer.windowGroupLimitThreshold");
  return threshold < 0
             ? plan
             : rewrite_up(plan, [&](const PlanPtr& node) { return with_group_limit(node, threshold); });
}

}  // namespace firedrill::rules
