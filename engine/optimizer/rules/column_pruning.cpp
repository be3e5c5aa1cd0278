// Mirrors ColumnPruning. A column that nothing reads is not computed, so it cannot fail: that is why count()
// passes over a bad cast. Nor is it scanned or shuffled.
#include "engine/optimizer/added_columns.hpp"
#include "engine/optimizer/rewriting.hpp"
#include "engine/plan/physical.hpp"

namespace firedrill::rules {
namespace {

PlanPtr narrowed(const PlanPtr& plan, const ColumnIds& needed);  // It may still give other columns too.

PlanPtr only_columns(const PlanPtr& plan, const ColumnIds& needed) {
  const PlanPtr result = narrowed(plan, needed);
  return project_if_needed(columns_among(result->output(), needed), result);
}

// The node without the members of one list that are not needed.
template <class Node>
PlanPtr without_unread(const PlanPtr& plan, Exprs Node::* list, const ColumnIds& needed) {
  const auto is_unread = [&](const ExprPtr& column) { return !needed.contains(id_of(column)); };
  if (std::ranges::none_of(plan->as<Node>()->*list, is_unread)) return plan;
  Node node = *plan->as<Node>();
  std::erase_if(node.*list, is_unread);
  return make_plan(std::move(node), plan->children());
}

PlanPtr narrowed_expand(const PlanPtr& plan, const ColumnIds& needed) {
  const Expand& expand = *plan->as<Expand>();
  const std::size_t width = expand.columns.size();
  Expand kept{.columns = columns_among(expand.columns, needed)};
  if (kept.columns.size() == width ||
      (width == 1 && std::ranges::all_of(expand.projections, &Expr::is<Literal>)))
    return plan;
  for (std::size_t index = 0; index < expand.projections.size(); ++index) {
    if (needed.contains(id_of(expand.columns[index % width])))
      kept.projections.push_back(expand.projections[index]);
  }
  if (kept.columns.empty())  // One column stays, to say how many projections there are.
    kept = {Exprs(expand.projections.size() / width, boolean_literal(true)),
            {new_attribute({"_row", TypeKind::Boolean, false})}};
  return make_plan(std::move(kept), plan->children());
}

PlanPtr narrowed_union(const PlanPtr& plan, const ColumnIds& needed) {
  Plans children;
  for (const PlanPtr& child : plan->children()) {
    Exprs columns;
    for (std::size_t index = 0; index < child->output().size(); ++index) {
      if (needed.contains(id_of(plan->output()[index]))) columns.push_back(child->output()[index]);
    }
    children.push_back(project_if_needed(columns, narrowed(child, ids_of(columns))));
  }
  return with_children(plan, std::move(children));
}

PlanPtr without_unread_columns(const PlanPtr& plan, const ColumnIds& needed) {
  if (plan->is<Project>()) return without_unread(plan, &Project::items, needed);
  if (plan->is<Aggregate>()) return without_unread(plan, &Aggregate::items, needed);
  if (plan->is<Window>()) return without_unread(plan, &Window::functions, needed);
  if (plan->is<EvalPython>()) return without_unread(plan, &EvalPython::calls, needed);
  if (plan->is<Generate>()) return without_unread(plan, &Generate::kept, needed);
  return plan->is<Expand>() ? narrowed_expand(plan, needed) : plan;
}

// Of a node whose columns are all needed.
PlanPtr narrowed_below(const PlanPtr& plan) {
  if (added_columns(plan).empty()) return narrowed(plan, ids_of(plan->output()));
  return with_children(plan, {narrowed_below(plan->child())});
}

PlanPtr narrowed(const PlanPtr& plan, const ColumnIds& needed) {
  if (plan->children().empty()) return plan;
  if (plan->is<Union>()) return narrowed_union(plan, needed);
  const PlanPtr node = without_unread_columns(plan, needed);
  if ((node->is<Window>() || node->is<EvalPython>()) &&
      node->output().size() == node->child()->output().size())
    return narrowed(node->child(), needed);
  if (node->is<Aggregate>() && node->expressions().empty()) return one_row();
  if (!added_columns(node).empty()) return narrowed_below(node);

  ColumnIds read = references(node->expressions());
  if (!node->is<Project>() && !node->is<Aggregate>()) read.insert(needed.begin(), needed.end());
  // A Project needs no other below it, and the one for a Filter goes above it.
  const bool takes_any = node->is<Project>() || (node->is<Filter>() && !node->child()->is<Filter>());
  Plans children;
  for (const PlanPtr& child : node->children())
    children.push_back(takes_any ? narrowed(child, read) : only_columns(child, read));
  return with_children(node, std::move(children));
}

}  // namespace

PlanPtr column_pruning(const PlanPtr& plan, const Context& /*context*/) {
  return narrowed(plan, ids_of(plan->output()));
}

}  // namespace firedrill::rules
