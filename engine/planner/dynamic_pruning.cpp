#include "engine/planner/dynamic_pruning.hpp"

#include <algorithm>
#include <array>

#include "engine/column/builder.hpp"
#include "engine/column/compare.hpp"
#include "engine/expr/build.hpp"
#include "engine/planner/file_scan.hpp"
#include "engine/planner/joins.hpp"
#include "engine/planner/nodes.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace {

bool is_likely_selective(const ExprPtr& condition) {
  static constexpr std::array<std::string_view, 12> kSelective{
      "=", "<=>", "<", "<=", ">", ">=", "in", "like", "rlike", "startswith", "endswith", "contains"};
  if (condition->is_call("or")) return std::ranges::all_of(condition->children, is_likely_selective);
  if (condition->is_call("and") || condition->is_call("not"))
    return std::ranges::any_of(condition->children, is_likely_selective);
  return condition->is<Call>() && std::ranges::contains(kSelective, condition->as<Call>()->name);
}

bool any_logical_node(const PlanPtr& plan, bool (*test)(const PlanPtr&)) {
  if (const auto* started = plan->as<StartedPlan>()) return any_logical_node(started->logical, test);
  return test(plan) || std::ranges::any_of(plan->children(), [&](const PlanPtr& child) {
           return any_logical_node(child, test);
         });
}

bool is_selective_filter(const PlanPtr& plan) {
  return plan->is<Filter>() && is_likely_selective(plan->as<Filter>()->condition);
}

bool depends_on_row_order(const PlanPtr& plan) {
  return plan->is<Limit>() || plan->is<Sample>() ||
         !std::ranges::all_of(plan->expressions(), is_deterministic);
}

// The filter as it reads on a child's columns, or null if it may not be applied there.
ExprPtr filter_below(const PhysicalPlan& plan, std::size_t child, const ExprPtr& filter) {
  if (depends_on_row_order(plan.node)) return nullptr;
  const Exprs& input = plan.child(child)->output();
  std::map<ColumnId, ExprPtr> sources;
  if (plan.is<Project>() || plan.is<GroupRows>()) {
    for (const ExprPtr& item : plan.is<Project>() ? plan.as<Project>()->items : plan.as<GroupRows>()->keys)
      sources[id_of(item)] = without_alias(item);
  } else if (plan.is<UnionRows>()) {
    for (std::size_t index = 0; index < input.size(); ++index)
      sources[id_of(plan.output()[index])] = input[index];
  } else if (const auto* join = plan.as<JoinRows>()) {
    const std::size_t preserved = join->type == JoinType::RightOuter ? 1 : 0;
    if (!is_inner(join->type) && (join->type == JoinType::FullOuter || child != preserved)) return nullptr;
  } else if (!plan.is<Filter>() && !plan.is<Sort>() && !plan.is<Exchange>() && !plan.is<Generate>()) {
    return nullptr;
  }
  const ExprPtr below = substitute(filter, sources);
  return is_subset(references(below), ids_of(input)) ? below : nullptr;
}

PhysicalPtr pushed_into_scans(const PhysicalPtr& plan, const ExprPtr& filter) {
  if (const auto* scan = plan->as<FileScan>()) {
    const Exprs on_folders = partition_filters({scan->columns, scan->table}, filter);
    if (on_folders.empty()) return plan;
    FileScan pruned = *scan;
    pruned.partition_filters.append_range(on_folders);
    return make_physical(std::move(pruned), {}, plan->logical);
  }
  PhysicalPlans children = plan->children;
  for (std::size_t index = 0; index < children.size(); ++index) {
    if (const ExprPtr below = filter_below(*plan, index, filter))
      children[index] = pushed_into_scans(children[index], below);
  }
  return with_children(plan, std::move(children));
}

PhysicalPtr with_pruned_stream(const PhysicalPtr& plan) {
  const auto* join = plan->as<JoinRows>();
  if (join == nullptr || join->algorithm != JoinRows::Algorithm::BroadcastHash ||
      (join->type != JoinType::Inner && join->type != JoinType::LeftSemi)) {
    return plan;
  }
  PhysicalPlans sides = plan->children;
  const PhysicalPtr& built = sides[join->build_left ? 0 : 1];
  if (!any_logical_node(built->logical, is_selective_filter) ||
      any_logical_node(built->logical, depends_on_row_order))
    return plan;

  const Exprs& built_keys = join->build_left ? join->left_keys : join->right_keys;
  const Exprs& streamed_keys = join->build_left ? join->right_keys : join->left_keys;
  const PlanPtr broadcast =
      is_broadcast(built) ? built->logical : make_plan(BroadcastExchange{built_keys}, {built->logical});
  PhysicalPtr& streamed = sides[join->build_left ? 1 : 0];
  for (std::size_t key = 0; key < built_keys.size(); ++key) {
    const PlanPtr values = make_plan(Project{{alias(built_keys[key], "dynamicpruning")}}, {broadcast});
    streamed = pushed_into_scans(
        streamed, make_expr({Subquery{Subquery::Kind::In, values}, {streamed_keys[key]}, TypeKind::Boolean}));
  }
  return with_children(plan, std::move(sides));
}

}  // namespace

PhysicalPtr with_dynamic_pruning(const PhysicalPtr& operators, const Conf& conf) {
  if (!conf.flag("spark.sql.optimizer.dynamicPartitionPruning.enabled") ||
      !conf.flag("spark.sql.exchange.reuse"))
    return operators;
  return rewrite_up(operators, with_pruned_stream);
}

ExprPtr is_among(const ExprPtr& key, const Column& values) {
  auto function = std::make_shared<ScalarFunction>();
  function->kernel = [values, order = sort_rows(RowOrder::ascending({values}), all_rows(values.size()))](
                         const Arguments& arguments) {
    return generate_column<bool>(TypeKind::Boolean, arguments.rows, [&](std::int64_t row) {
      const auto compared = [&](RowIndex value) { return compare_rows(values, value, arguments[0], row); };
      return std::ranges::binary_search(order, 0, {}, compared);
    });
  };
  return make_expr({Call{"among", std::move(function)}, {key}, TypeKind::Boolean});
}

}  // namespace firedrill
