// Each row is copied once for each set of DISTINCT arguments, with the other sets' columns NULL, and once
// for the plain functions. A first aggregate removes duplicates within each copy and a second one computes.
#include <algorithm>

#include "engine/expr/aggregate_function.hpp"
#include "engine/expr/build.hpp"
#include "engine/planner/aggregates.hpp"

namespace firedrill {
namespace {

ExprPtr filter_of(const ExprPtr& call) {
  return call->as<AggregateCall>()->has_filter ? call->children.back() : nullptr;
}

ExprPtr with_arguments(const ExprPtr& call, const ExprRewrite& replace, const ExprPtr& filter) {
  Expr copy = *call;
  auto& node = std::get<AggregateCall>(copy.node);
  if (node.has_filter) copy.children.pop_back();
  for (ExprPtr& child : copy.children) child = is_constant(child) ? child : replace(child);
  if (filter) copy.children.push_back(filter);
  node.has_filter = filter != nullptr;
  node.distinct = false;
  copy.spelling = nullptr;
  return make_expr(std::move(copy));
}

// The columns of the Expand that serve one purpose, each filled in some copies and NULL in the others.
class SparseColumns {
 public:
  ExprPtr fill(const ExprPtr& value, int copy) {
    const ColumnId known = id_of(values_.add(value));
    auto found = std::ranges::find(columns_, known, &Entry::known_as);
    if (found == columns_.end()) {
      const ExprPtr column = new_attribute({name_of(values_.named().back()), value->type});
      found = columns_.insert(found, {known, value, column});
    }
    found->copies.insert(copy);
    return found->column;
  }

  [[nodiscard]] Exprs columns() const {
    Exprs result;
    for (const Entry& entry : columns_) result.push_back(entry.column);
    return result;
  }

  [[nodiscard]] Exprs values_in(int copy) const {
    Exprs result;
    for (const Entry& entry : columns_)
      result.push_back(entry.copies.contains(copy) ? entry.value : null_literal(entry.value->type));
    return result;
  }

 private:
  struct Entry {
    ColumnId known_as;
    ExprPtr value;
    ExprPtr column;
    std::set<int> copies;
  };
  NamedExprs values_;
  std::vector<Entry> columns_;
};

class DistinctExpander {
 public:
  DistinctExpander(const PlanPtr& plan, const Conf& conf)
      : plan_(plan), aggregate_(*plan->as<Aggregate>()), conf_(conf), calls_(aggregate_calls(aggregate_)) {}

  bool is_needed() {
    bool has_filter = false;
    for (const ExprPtr& named : in_copy_order()) {
      const ExprPtr& call = without_alias(named);
      if (call->is<PythonCall>()) return false;
      if (!is_distinct_call(call)) continue;
      copy_for(call);
      has_filter |= filter_of(call) != nullptr;
    }
    return has_filter || argument_sets_.size() > 1;
  }

  PlanPtr expand() {
    std::map<ColumnId, ExprPtr> results;
    for (const ExprPtr& named : in_copy_order()) {
      const ExprPtr& call = without_alias(named);
      results[id_of(named)] = is_distinct_call(call) ? distinct_result(call) : plain_result(call);
    }
    const NamedExprs keys = grouping_keys(aggregate_);
    const Exprs key_columns = attributes_of(keys.named());
    Aggregate first{key_columns};
    first.keys.append_range(distinct_arguments_.columns());
    first.keys.push_back(copy_number_);
    first.items = first.keys;
    first.items.append_range(first_results_);

    Expand copies{.columns = first.keys};
    copies.columns.append_range(other_inputs_.columns());
    for (int copy = has_plain_calls_ ? 0 : 1; copy <= std::ssize(argument_sets_); ++copy) {
      for (const ExprPtr& key : keys.named()) copies.projections.push_back(without_alias(key));
      copies.projections.append_range(distinct_arguments_.values_in(copy));
      copies.projections.push_back(integer_literal(copy));
      copies.projections.append_range(other_inputs_.values_in(copy));
    }
    Exprs items = rewrite_items(aggregate_, [&](const ExprPtr& expr) {
      const ExprPtr result = calls_.find(expr);
      return result ? results.at(id_of(result)) : keys.find(expr);
    });
    return make_plan(Aggregate{key_columns, std::move(items)},
                     {make_plan(std::move(first), {make_plan(std::move(copies), plan_->children())})});
  }

 private:
  // Spark's order follows a hash of its column ids, and so varies from program to program. This is one of
  // them.
  [[nodiscard]] Exprs in_copy_order() const { return {calls_.named().rbegin(), calls_.named().rend()}; }

  // From 1. Copy 0 is that of the plain functions.
  int copy_for(const ExprPtr& call) {
    ColumnIds arguments;
    for (const ExprPtr& argument : varying_arguments(call))
      arguments.insert(id_of(all_arguments_.add(argument)));
    auto found = std::ranges::find(argument_sets_, arguments);
    if (found == argument_sets_.end()) found = argument_sets_.insert(found, arguments);
    return static_cast<int>(found - argument_sets_.begin()) + 1;
  }

  [[nodiscard]] ExprPtr is_copy(int copy) const {
    return call("=", {copy_number_, integer_literal(copy)}, conf_);
  }

  ExprPtr in_first_aggregate(const ExprPtr& function) {
    first_results_.push_back(alias(function, function->as<AggregateCall>()->name));
    return attribute_of(first_results_.back());
  }

  ExprPtr distinct_result(const ExprPtr& function) {
    const int copy = copy_for(function);
    const ExprPtr filter = filter_of(function);
    Exprs conditions{is_copy(copy)};
    if (filter)
      conditions.push_back(in_first_aggregate(call("max", {other_inputs_.fill(filter, copy)}, conf_)));
    const auto column_for = [&](const ExprPtr& argument) { return distinct_arguments_.fill(argument, copy); };
    return with_arguments(function, column_for, conjunction(conditions));
  }

  ExprPtr plain_result(const ExprPtr& function) {
    has_plain_calls_ = true;
    const auto column_for = [&](const ExprPtr& argument) { return other_inputs_.fill(argument, 0); };
    const ExprPtr filter = filter_of(function);
    const ExprPtr value =
        in_first_aggregate(with_arguments(function, column_for, filter ? column_for(filter) : nullptr));
    ExprPtr result =
        with_arguments(call("first", {value, boolean_literal(true)}, conf_), std::identity(), is_copy(0));
    // Without any row there is no copy 0 either.
    const std::unique_ptr<Accumulator> idle = function->as<AggregateCall>()->function->start();
    idle->resize(1);
    const Column of_no_rows = idle->results();
    return of_no_rows.is_null(0) ? result : call("coalesce", {result, literal(of_no_rows)}, conf_);
  }

  const PlanPtr& plan_;
  const Aggregate& aggregate_;
  const Conf& conf_;
  NamedExprs calls_;
  NamedExprs all_arguments_;
  std::vector<ColumnIds> argument_sets_;
  ExprPtr copy_number_ = new_attribute({"gid", TypeKind::Integer, false});
  SparseColumns distinct_arguments_;
  SparseColumns other_inputs_;
  Exprs first_results_;
  bool has_plain_calls_ = false;
};

}  // namespace

PlanPtr expand_distinct_aggregates(const PlanPtr& plan, const Conf& conf) {
  if (!plan->is<Aggregate>()) return plan;
  DistinctExpander expander(plan, conf);
  return expander.is_needed() ? expander.expand() : plan;
}

}  // namespace firedrill
