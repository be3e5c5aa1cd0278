// All three of Spark's aggregate operators. They differ in the memory they hold and the order of their
// output, so one hash table computes the rows for each.
#include <algorithm>

#include "engine/operators/aggregate/running_function.hpp"
#include "engine/operators/operators.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/key_table.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace {

// Spark's generated code tries a small hash table first, if no function gives its result here.
bool has_fast_map(const GroupRows& node) {
  const auto is_partial = [](const GroupRows::Function& function) {
    return function.mode == GroupRows::Mode::Partial || function.mode == GroupRows::Mode::PartialMerge;
  };
  const auto is_nested = [](const ExprPtr& key) {
    return key->type.is_nested() || key->type.is(TypeKind::Binary);
  };
  return std::ranges::all_of(node.functions, is_partial) && std::ranges::none_of(node.keys, is_nested);
}

// The fast map takes no key with a NULL, and its groups come out first.
Batch with_null_keys_last(const Batch& groups, std::span<const Column> keys) {
  if (std::ranges::none_of(keys, &Column::may_have_nulls)) return groups;
  Rows order = all_rows(groups.rows);
  std::ranges::stable_partition(order, [&](RowIndex row) {
    return std::ranges::all_of(keys, [&](const Column& key) { return key.is_valid(row); });
  });
  return take(groups, order);
}

class Aggregation final : public BlockingOperator {
 public:
  Aggregation(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope)
      : node_(node),
        input_(plan->child(), node.keys, scope),
        scope_(scope),
        key_share_(node.after_shuffle ? key_share(plan, scope) : 1) {
    for (std::size_t index = 0; index < node.calls.size(); ++index) {
      functions_.emplace_back(node.calls[index], node.functions[index], plan->child()->output(), scope);
    }
    if (node.strategy == GroupRows::Strategy::ObjectHash) {
      most_object_groups_ = scope.conf().integer("spark.sql.objectHashAggregate.sortBased.fallbackThreshold");
    }
  }

 private:
  std::optional<Batch> compute() override {
    if (node_.keys.empty()) add_groups({.rows = 1});
    while (const auto item = input_.next()) add(item->rows, item->values);
    if (keys_.empty()) {
      if (node_.strategy == GroupRows::Strategy::Hash) hold_table({}, {});
      return std::nullopt;
    }
    table_ = {};
    Batch keys = concat(std::exchange(keys_, {}));
    if (!sizes_.empty()) {
      sizes_.resize(keys.rows, {1, 1});
      keys.weights = weights_from(group_weights(keys.columns, sizes_, key_share_));
    }
    Batch groups = keys;
    for (RunningFunction& function : functions_) groups.columns.append_range(function.finish(keys.weights));

    if (node_.strategy == GroupRows::Strategy::ObjectHash) {
      hold_objects(groups);
      if (unhashed_rows_ > 0)
        return take(groups, sort_rows(RowOrder::ascending(keys.columns), all_rows(keys.rows)));
    } else if (node_.strategy == GroupRows::Strategy::Hash && !node_.keys.empty()) {
      hold_table(keys, groups);
      if (has_fast_map(node_)) return with_null_keys_last(groups, keys.columns);
    }
    return groups;
  }

  void add_groups(Batch keys) {
    group_count_ += static_cast<RowIndex>(keys.rows);
    keys_.push_back(std::move(keys));
    for (RunningFunction& function : functions_) function.resize(group_count_);
  }

  void add(const Batch& batch, const std::vector<Column>& keys) {
    const RowIndex known = group_count_;
    const Rows groups = table_.insert(keys, batch.rows);
    if (table_.size() > known) {
      const Rows firsts = first_rows_of_new_keys(groups, known);
      add_groups({take_columns(keys, firsts), std::ssize(firsts)});
    }
    if (!keys.empty() && is_scaled(batch)) count_rows(batch, groups, known);
    if (!keys.empty() && group_count_ >= most_object_groups_) count_unhashed(batch, groups, known);
    if (!keys.empty()) scope_.profile().compute(work::Operation::Aggregate, batch.full_size_rows());
    scope_.profile().compute(work::Operation::Evaluate, batch.full_size_rows() * std::ssize(functions_));
    for (RunningFunction& function : functions_) function.add(batch, groups);
  }

  void count_rows(const Batch& batch, const Rows& groups, RowIndex known) {
    sizes_.resize(known, {1, 1});
    sizes_.resize(group_count_);
    for (std::int64_t row = 0; row < batch.rows; ++row) {
      GroupSize& size = sizes_[groups[row]];
      ++size.rows;
      size.weight = std::min(size.weight + batch.weights.at(row), kLargestFullSize);
    }
  }

  // Once an ObjectHashAggregate has its fill of groups, it sorts the rest of its input.
  void count_unhashed(const Batch& batch, const Rows& groups, RowIndex known) {
    const std::int64_t hashed = known >= most_object_groups_
                                    ? 0
                                    : std::ranges::find(groups, most_object_groups_ - 1) - groups.begin() + 1;
    const Batch unhashed = batch.slice(hashed, batch.rows - hashed);
    unhashed_rows_ = capped(Int128{unhashed_rows_} + unhashed.full_size_rows());
    unhashed_bytes_ = Bytes{capped((unhashed_bytes_ + unsafe_row_bytes(unhashed)).count())};
  }

  void hold_table(const Batch& keys, const Batch& groups) const {
    Schema buffers;
    for (const RunningFunction& function : functions_)
      buffers.append_range(function.function().buffer_schema);
    Batch one_buffer_row{.rows = 1};
    for (const Field& buffer : buffers) one_buffer_row.columns.push_back(Column::nulls(buffer.type, 1));
    const std::int64_t count = capped(keys.full_size_rows());
    const Bytes bytes = unsafe_row_bytes(keys) + unsafe_row_bytes(one_buffer_row) * count;
    scope_.log(work::HoldRows{.holder = work::HoldRows::Holder::HashAggregate,
                              .rows = count,
                              .bytes = bytes,
                              .compressed = estimate_compressed(groups, count, bytes),
                              .fast_map = has_fast_map(node_)});
  }

  // While it hashes, all groups are on the heap; once it sorts, one at a time.
  void hold_objects(const Batch& groups) const {
    if (unhashed_rows_ > 0) {
      scope_.log(work::HoldRows{work::HoldRows::Holder::Sort, unhashed_rows_, unhashed_bytes_,
                                estimate_compressed(groups, unhashed_rows_, unhashed_bytes_)});
      scope_.profile().compute(work::Operation::Sort, unhashed_rows_);
    }
    const bool holds_all = unhashed_rows_ == 0 && groups.full_size_rows() <= most_object_groups_;
    double held = 0;
    for (RowIndex group = 0; group < group_count_; ++group) {
      double bytes = 0;
      for (const RunningFunction& function : functions_) bytes += function.object_bytes(group);
      held = holds_all ? held + bytes : std::max(held, bytes / static_cast<double>(groups.weights.at(group)));
    }
    scope_.log(work::HoldObjects{Bytes{capped(static_cast<Int128>(held))}});
  }

  const GroupRows& node_;
  EvaluatedInput input_;
  TaskScope scope_;
  double key_share_;
  std::vector<RunningFunction> functions_;
  KeyTable table_;
  std::vector<Batch> keys_;  // One row for each group.
  RowIndex group_count_ = 0;
  std::vector<GroupSize> sizes_;  // Only for scaled rows.
  std::int64_t most_object_groups_ = INT64_MAX;
  std::int64_t unhashed_rows_ = 0;
  Bytes unhashed_bytes_;
};

}  // namespace

OperatorPtr open_node(const GroupRows& node, const PlanPtr& plan, const TaskScope& scope) {
  if (!node.calls.empty() && node.calls[0]->is<PythonCall>()) return open_python_aggregate(node, plan, scope);
  return std::make_unique<Aggregation>(node, plan, scope);
}

}  // namespace firedrill
