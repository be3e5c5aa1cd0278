// Python functions that get a whole group or a whole partition.
#include "engine/operators/operators.hpp"
#include "engine/operators/python/python_caller.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace {

// Sorted rows cut into groups. Without keys, all rows, or even none, are one group.
struct PythonGroups {
  PythonGroups(Operator& input, const Exprs& key_exprs, const PlanPtr& plan, const TaskScope& scope)
      : rows(input.rest().value_or(Batch::empty(schema_of(plan->output())))) {
    const std::vector<Column> all_keys = Expressions(key_exprs, plan->output(), scope).of(rows);
    starts = key_exprs.empty() ? Rows{0, static_cast<RowIndex>(rows.rows)} : run_starts(all_keys, rows.rows);
    keys = take_columns(all_keys, Rows(starts.begin(), starts.end() - 1));
    weights = group_weights(keys, run_sizes(rows, starts), key_share(plan, scope));
  }

  [[nodiscard]] std::size_t size() const { return weights.size(); }
  [[nodiscard]] Batch part_of(const Batch& values, std::size_t group) const {
    return values.slice(starts[group], starts[group + 1] - starts[group]);
  }

  Batch rows;
  Rows starts;
  std::vector<Column> keys;
  std::vector<std::int64_t> weights;
};

class PythonMap final : public Operator {
 public:
  PythonMap(const MapInPython& map, const PlanPtr& plan, const TaskScope& scope)
      : map_(map),
        child_(plan->child()),
        input_(open_operator(child_, scope)),
        scope_(scope),
        is_grouped_(map.function->kind == PythonFunction::Kind::GroupedMap),
        caller_(map.function, sent_columns(), scope) {}

  std::optional<Batch> next() override {
    if (!groups_) {
      groups_.emplace(*input_, map_.keys, child_, scope_);
      sent_ =
          groups_->rows.with_columns(Expressions(sent_columns(), child_->output(), scope_).of(groups_->rows));
      if (is_grouped_ && sent_.rows == 0) group_ = groups_->size();
    }
    while (!error_ && group_ < groups_->size()) {
      Batch rows = call(group_++);
      if (rows.rows > 0) return rows;
    }
    if (error_) throw SparkError(*error_);
    return std::nullopt;
  }

 private:
  [[nodiscard]] Exprs sent_columns() const {
    Exprs columns = map_.keys;
    columns.append_range(map_.arguments);
    return columns;
  }

  Batch call(std::size_t group) {
    const Batch input = groups_->part_of(sent_, group);
    const std::int64_t row_weight = input.rows == 0 ? 1 : input.full_size_rows() / input.rows;
    // A partition is streamed through its function, so its work grows with its rows' weight.
    PythonWorker::Reply reply = caller_.call(input, is_grouped_ ? groups_->weights[group] : row_weight);
    error_ = std::move(reply.error);
    // One row for many sums its group up; any other result grows with the input.
    const bool is_summary = reply.rows.rows == 1 && input.rows > 1;
    reply.rows.weights = {.each = is_summary ? groups_->weights[group] : row_weight};
    return std::move(reply.rows);
  }

  const MapInPython& map_;
  PlanPtr child_;
  OperatorPtr input_;
  TaskScope scope_;
  bool is_grouped_;
  PythonCaller caller_;
  std::optional<PythonGroups> groups_;
  Batch sent_;
  std::size_t group_ = 0;
  std::optional<SparkError> error_;
};

class PythonAggregation final : public BlockingOperator {
 public:
  PythonAggregation(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope)
      : node_(node), child_(plan->child()), input_(open_operator(child_, scope)), scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    const PythonGroups groups(*input_, node_.keys, child_, scope_);
    if (groups.rows.rows == 0) return std::nullopt;
    Batch output{groups.keys, std::ssize(groups.weights), weights_from(groups.weights)};
    for (const ExprPtr& call : node_.calls) {
      const Batch arguments =
          groups.rows.with_columns(Expressions(call->children, child_->output(), scope_).of(groups.rows));
      PythonCaller caller(call->as<PythonCall>()->function, call->children, scope_);
      std::vector<Column> values;
      for (std::size_t group = 0; group < groups.size(); ++group) {
        const PythonWorker::Reply reply =
            caller.call(groups.part_of(arguments, group), groups.weights[group]);
        if (reply.error) throw SparkError(*reply.error);
        values.push_back(reply.rows.columns[0]);
      }
      output.columns.push_back(concat(values));
    }
    return output;
  }

  const GroupRows& node_;
  PlanPtr child_;
  OperatorPtr input_;
  TaskScope scope_;
};

}  // namespace

OperatorPtr open_node(const MapInPython& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<PythonMap>(node, plan, scope);
}

OperatorPtr open_python_aggregate(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<PythonAggregation>(node, plan, scope);
}

}  // namespace firedrill
