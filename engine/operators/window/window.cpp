#include <algorithm>

#include "engine/expr/aggregate_function.hpp"
#include "engine/operators/operators.hpp"
#include "engine/operators/window/whole_partitions.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kWindowRowsOnHeap = 4096;  // Beyond these Spark's buffer uses execution memory.

// Works on whole window partitions, and hands on their rows a batch at a time.
class OverPartitions : public Operator {
 public:
  OverPartitions(const PlanPtr& plan, const Exprs& partition_by, const Exprs& order_by,
                 const TaskScope& scope)
      : scope_(scope),
        key_share_(key_share(plan->child(), scope)),
        input_(plan->child(), partition_by, order_by, scope) {}

  std::optional<Batch> next() final {
    while (handed_on_ == output_.rows) {
      const std::optional<WindowInput> input = input_.next();
      if (!input) return std::nullopt;
      output_ = compute(*input);
      handed_on_ = 0;
    }
    const std::int64_t count = std::min(kBatchRows, output_.rows - handed_on_);
    return output_.slice(std::exchange(handed_on_, handed_on_ + count), count);
  }

 protected:
  TaskScope scope_;
  double key_share_;

 private:
  virtual Batch compute(const WindowInput& input) = 0;

  WholePartitions input_;
  Batch output_;
  std::int64_t handed_on_ = 0;
};

class WindowOperator final : public OverPartitions {
 public:
  WindowOperator(const Window& window, const PlanPtr& plan, const TaskScope& scope)
      : OverPartitions(plan, window.partition_by, window.order_by, scope), window_(window) {}

 private:
  Batch compute(const WindowInput& input) override {
    hold_largest_partition(input);
    Batch rows = input.rows();
    for (const ExprPtr& function : window_.functions) {
      scope_.profile().compute(work::Operation::Window, rows.full_size_rows());
      rows.columns.push_back(compute_window_function(without_alias(function), input));
    }
    return rows;
  }

  // Spark buffers one window partition at a time, so the largest is what counts.
  void hold_largest_partition(const WindowInput& input) {
    const Rows& starts = input.partition_starts();
    if (input.rows().full_size_rows() <= most_held_) return;
    const std::vector<GroupSize> sizes = run_sizes(input.rows(), starts);
    const std::vector<std::int64_t> weights = input.partition_weights(key_share_);
    std::optional<std::size_t> largest;
    for (std::size_t partition = 0; partition < sizes.size(); ++partition) {
      const std::int64_t weight = sizes[partition].weight;
      if (weight <= most_held_ || weight / weights[partition] <= most_held_) continue;
      most_held_ = weight / weights[partition];
      largest = partition;
    }
    if (!largest) return;
    const Batch rows = input.rows().slice(starts[*largest], sizes[*largest].rows);
    const Bytes bytes = unsafe_row_bytes(rows) / weights[*largest];
    scope_.log_again(hold_step_, work::HoldRows{work::HoldRows::Holder::RowBuffer, most_held_, bytes,
                                                estimate_compressed(rows, most_held_, bytes)});
  }

  const Window& window_;
  std::int64_t most_held_ = kWindowRowsOnHeap;
  std::optional<std::size_t> hold_step_;
};

class RankLimit final : public OverPartitions {
 public:
  RankLimit(const WindowGroupLimit& limit, const PlanPtr& plan, const TaskScope& scope)
      : OverPartitions(plan, limit.partition_by, limit.order_by, scope), limit_(limit) {}

 private:
  Batch compute(const WindowInput& input) override {
    const Batch& rows = input.rows();
    scope_.profile().compute(work::Operation::Evaluate, rows.full_size_rows());
    const Column ranks = compute_window_function(limit_.rank, input);
    const Rows& starts = input.partition_starts();
    const std::vector<std::int64_t> partition_weights =
        input.partition_weights(limit_.partial ? 1 : key_share_);
    // Spark hands on a row before it knows its rank. The filter above drops it.
    const bool has_ties = limit_.rank->as<WindowCall>()->function->kind != WindowFunction::Kind::RowNumber;
    Rows kept;
    std::vector<std::int64_t> weights;
    for (std::size_t partition = 0; partition < partition_weights.size(); ++partition) {
      RowIndex end = starts[partition];
      while (end < starts[partition + 1] && ranks.at<std::int32_t>(end) <= limit_.limit) ++end;
      if (has_ties && end < starts[partition + 1]) ++end;
      for (RowIndex row = starts[partition]; row < end; ++row) kept.push_back(row);
      if (!is_scaled(rows)) continue;
      // Each partition of the full size keeps `limit` rows, however few of them exist.
      const std::int64_t count = std::max<std::int64_t>(1, end - starts[partition]);
      const std::int64_t most = mul_div(partition_weights[partition], std::max(count, limit_.limit), count);
      for (RowIndex row = starts[partition]; row < end; ++row)
        weights.push_back(std::min(rows.weights.at(row), most));
    }
    return Batch{take_columns(rows.columns, kept), std::ssize(kept), weights_from(weights)};
  }

  const WindowGroupLimit& limit_;
};

}  // namespace

OperatorPtr open_node(const Window& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<WindowOperator>(node, plan, scope);
}

OperatorPtr open_node(const WindowGroupLimit& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<RankLimit>(node, plan, scope);
}

}  // namespace firedrill
