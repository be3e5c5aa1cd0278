// Mirrors Spark's SizeInBytesOnlyStatsPlanVisitor. A filter reduces nothing, which is why a small filtered
// table is often broadcast only once AQE has measured it.
#include "engine/planner/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/planner/file_scan.hpp"
#include "engine/planner/joins.hpp"
#include "engine/planner/nodes.hpp"

namespace firedrill {
namespace {

double row_width(const PlanPtr& plan) {
  std::int64_t width = 8;
  for (const ExprPtr& column : plan->output()) width += column->type.default_size();
  return static_cast<double>(width);
}

Statistics of_rows(const PlanPtr& plan, std::int64_t rows) {
  return {rows == 0 ? 1 : static_cast<double>(rows) * row_width(plan), rows};
}

// Only a catalog knows a table's partitions well enough to leave the pruned ones out.
Statistics of_files(const FileRelation& relation, const ExprPtr& condition, const Conf& conf) {
  const FileTable& table = *relation.table;
  Exprs filters = table.name.empty() ? Exprs{} : partition_filters(relation, condition);
  std::erase_if(filters, has_node<Subquery>);
  Bytes total;
  for (const std::size_t file : select_files(table, relation.columns, filters, {}))
    total += table.files[file].length;
  return {std::floor(static_cast<double>(total.count()) *
                     conf.number("spark.sql.sources.fileCompressionFactor"))};
}

// Whether no two rows agree on all of `keys`.
bool is_distinct_on(const PlanPtr& plan, const Exprs& keys) {
  const auto through = [&](const Exprs& items) {
    std::map<ColumnId, ExprPtr> definitions;
    for (const ExprPtr& item : items) definitions[id_of(item)] = without_alias(item);
    Exprs below;
    for (const ExprPtr& key : keys) below.push_back(substitute(key, definitions));
    return below;
  };
  if (const auto* aggregate = plan->as<Aggregate>()) {
    const LayoutKey known{through(aggregate->items)};
    return std::ranges::all_of(aggregate->keys, [&](const ExprPtr& key) { return known.is_spelled(key); });
  }
  if (const auto* project = plan->as<Project>())
    return is_distinct_on(plan->child(), through(project->items));
  if (const auto* started = plan->as<StartedPlan>()) return is_distinct_on(started->logical, keys);
  const auto* join = plan->as<Join>();
  const bool keeps_or_drops_rows =
      plan->is<Filter>() || plan->is<Sort>() || plan->is<Limit>() || plan->is<Repartition>() ||
      plan->is<Window>() ||
      (join != nullptr && (join->type == JoinType::LeftSemi || join->type == JoinType::LeftAnti));
  return keeps_or_drops_rows && is_distinct_on(plan->child(), keys);
}

}  // namespace

Statistics Estimator::of(const PlanPtr& plan) {
  const auto found = known_.find(plan);
  return found != known_.end() ? found->second : known_.emplace(plan, of_any(plan)).first->second;
}

Statistics Estimator::of_started(const PlanPtr& plan) {
  const StartedPlan& started = *plan->as<StartedPlan>();
  PhysicalPtr step = started.physical;
  bool has_one_row = false;
  while (!step->children.empty()) {
    has_one_row |= step->is<GroupRows>() && step->as<GroupRows>()->keys.empty();
    step = step->child();
  }
  const auto* stage = step->as<QueryStage>();
  if (stage == nullptr || !stage->result->statistics) return of(started.logical);
  Statistics measured = *stage->result->statistics;
  if (has_one_row && measured.rows == 0) measured.rows = 1;
  if (const auto* limit = started.physical->as<Limit>(); limit != nullptr && limit->count && measured.rows)
    return of_rows(started.logical, std::min(*limit->count, *measured.rows));
  return measured;
}

Statistics Estimator::of_join(const PlanPtr& plan) {
  const JoinType type = plan->as<Join>()->type;
  const Statistics left = of(plan->child(0));
  if (type == JoinType::LeftSemi || type == JoinType::LeftAnti) return left;
  const Statistics right = of(plan->child(1));
  const JoinKeys keys = join_keys(plan);
  if (type != JoinType::Cross && type != JoinType::Existence && !keys.left.empty() &&
      (is_distinct_on(plan->child(0), keys.left) || is_distinct_on(plan->child(1), keys.right))) {
    return {left.bytes + right.bytes};
  }
  return {std::max(1.0, left.bytes) * std::max(1.0, right.bytes)};
}

Statistics Estimator::of_unary(const PlanPtr& plan) {
  if (const auto* aggregate = plan->as<Aggregate>(); aggregate != nullptr && aggregate->keys.empty())
    return of_rows(plan, 1);
  if (plan->is<Filter>() && plan->child()->is<FileRelation>())
    return {std::max(
        1.0, of_files(*plan->child()->as<FileRelation>(), plan->as<Filter>()->condition, conf_).bytes)};
  const Statistics input = of(plan->child());
  if (const auto* limit = plan->as<Limit>(); limit != nullptr && limit->global && limit->count)
    return of_rows(plan, std::min(*limit->count, input.rows.value_or(*limit->count)));
  if (plan->is<Sort>() || plan->is<Repartition>() || plan->is<Limit>()) return input;
  if (plan->is<Generate>() || plan->is<EvalPython>() || plan->is<MapInPython>() ||
      plan->is<WindowGroupLimit>())
    return {input.bytes};
  if (const auto* sample = plan->as<Sample>())
    return {std::max(1.0, std::ceil(input.bytes * (sample->upper - sample->lower)))};
  const double bytes = std::max(1.0, std::floor(input.bytes * row_width(plan) / row_width(plan->child())));
  const auto* expand = plan->as<Expand>();
  if (expand == nullptr || expand->columns.empty()) return {bytes};
  const std::size_t copies = expand->projections.size() / expand->columns.size();
  return {bytes * static_cast<double>(copies)};
}

Statistics Estimator::of_any(const PlanPtr& plan) {
  if (const auto* files = plan->as<FileRelation>()) return of_files(*files, nullptr, conf_);
  if (const auto* range = plan->as<Range>()) return {8 * static_cast<double>(range->rows()), range->rows()};
  if (const auto* local = plan->as<LocalRelation>())
    return {static_cast<double>(local->rows.full_size_rows()) * row_width(plan)};
  if (const auto* cached = plan->as<CachedRelation>()) return cached->data->statistics();
  if (plan->is<StartedPlan>()) return of_started(plan);
  if (plan->is<Join>()) return of_join(plan);
  if (plan->is<Union>()) {
    Statistics sum;
    for (const PlanPtr& child : plan->children()) sum.bytes += of(child).bytes;
    return sum;
  }
  if (plan->children().empty()) return {static_cast<double>(std::numeric_limits<std::int64_t>::max())};
  return of_unary(plan);
}

}  // namespace firedrill
