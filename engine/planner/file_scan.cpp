#include "engine/planner/file_scan.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/expr/evaluator.hpp"

namespace firedrill {
namespace {

Exprs partition_columns(const FileTable& table, const Exprs& columns) {
  Exprs found;
  for (const Field& field : table.partition_schema) {
    const auto is_field = [&](const ExprPtr& column) {
      return equals_ignoring_case(name_of(column), field.name);
    };
    found.push_back(*std::ranges::find_last_if(columns, is_field).begin());
  }
  return found;
}

// What `condition` implies about these columns alone, or null.
ExprPtr implied_on(const ExprPtr& condition, const ColumnIds& columns) {
  if (is_subset(references(condition), columns)) return condition;
  if (!condition->is_call("and") && !condition->is_call("or")) return nullptr;
  Exprs parts;
  for (const ExprPtr& child : condition->children) {
    if (ExprPtr part = implied_on(child, columns)) parts.push_back(std::move(part));
  }
  if (condition->is_call("and")) return conjunction(parts);
  return parts.size() == condition->children.size() ? with_children(condition, parts) : nullptr;
}

Exprs implied_filters(const ExprPtr& condition, const ColumnIds& columns) {
  Exprs filters;
  if (columns.empty()) return filters;
  for (const ExprPtr& term : conjuncts(condition)) {
    const ExprPtr implied = is_deterministic(term) ? implied_on(term, columns) : nullptr;
    if (implied && !references(implied).empty()) filters.push_back(implied);
  }
  return filters;
}

}  // namespace

Exprs partition_filters(const FileRelation& relation, const ExprPtr& condition) {
  return implied_filters(condition, ids_of(partition_columns(*relation.table, relation.columns)));
}

PhysicalPtr plan_file_scan(const FileRelation& relation, ColumnIds needed, const ExprPtr& condition) {
  FileScan scan{.table = relation.table, .partition_filters = partition_filters(relation, condition)};
  Exprs remaining = conjuncts(condition);
  std::erase_if(remaining,
                [&](const ExprPtr& term) { return std::ranges::contains(scan.partition_filters, term); });
  needed.merge(references(remaining));
  const Exprs from_path = partition_columns(*relation.table, relation.columns);
  for (const ExprPtr& column : relation.columns) {
    if (needed.contains(id_of(column)) && !std::ranges::contains(from_path, column))
      scan.columns.push_back(column);
  }
  scan.data_filters = implied_filters(condition, ids_of(scan.columns));
  scan.columns.append_range(from_path);
  const PhysicalPtr plan = make_physical(std::move(scan));
  return remaining.empty() ? plan : make_physical(Filter{conjunction(remaining)}, {plan});
}

std::vector<std::size_t> select_files(const FileTable& table, const Exprs& columns, const Exprs& filters,
                                      const EvalContext& context) {
  if (filters.empty() || table.files.empty()) {
    std::vector<std::size_t> all(table.files.size());
    std::ranges::iota(all, 0);
    return all;
  }
  Evaluator evaluator({conjunction(filters)}, partition_columns(table, columns), context);
  const Rows kept = true_rows(evaluator.evaluate(table.partition_values)[0]);
  return {kept.begin(), kept.end()};
}

}  // namespace firedrill
