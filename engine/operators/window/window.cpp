#include <algorithm>

#include "engine/expr/aggregate_function.hpp"
#include "engine/operators/operators.hpp"
#include "engine/operators/window/window_input.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kWindowRowsOnHeap = 4096;  // Beyond these Spark's buffer uses execution memory.

// Spark buffers one window partition at a time, so the largest is what counts.
void hold_largest_partition(const WindowInput& input, double key_share, const TaskScope& scope) {
  const Rows& starts = input.partition_starts();
  if (input.rows().full_size_rows() <= kWindowRowsOnHeap) return;
  const std::vector<GroupSize> sizes = run_sizes(input.rows(), starts);
  const std::vector<std::int64_t> weights = input.partition_weights(key_share);
  std::size_t largest = 0;
  std::int64_t most = 0;
  for (std::size_t partition = 0; partition < sizes.size(); ++partition) {
    if (sizes[partition].weight <= most || sizes[partition].weight / weights[partition] <= most) continue;
    most = sizes[partition].weight / weights[partition];
    largest = partition;
  }
  if (most <= kWindowRowsOnHeap) return;
  const Batch rows = input.rows().slice(starts[largest], sizes[largest].rows);
  const Bytes bytes = unsafe_row_bytes(rows) / weights[largest];
  scope.log(
      work::HoldRows{work::HoldRows::Holder::RowBuffer, most, bytes, estimate_compressed(rows, most, bytes)});
}

class WindowOperator final : public BlockingOperator {
 public:
  WindowOperator(const Window& window, const PlanPtr& plan, const TaskScope& scope)
      : window_(window), child_(plan->child()), input_(open_operator(child_, scope)), scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    std::optional<Batch> rows = input_->rest();
    if (!rows) return rows;
    const WindowInput input(*rows, child_->output(), window_.partition_by, window_.order_by, scope_);
    hold_largest_partition(input, key_share(child_, scope_), scope_);
    for (const ExprPtr& function : window_.functions) {
      scope_.profile().compute(work::Operation::Window, rows->full_size_rows());
      rows->columns.push_back(compute_window_function(without_alias(function), input));
    }
    return rows;
  }

  const Window& window_;
  PlanPtr child_;
  OperatorPtr input_;
  TaskScope scope_;
};

class RankLimit final : public BlockingOperator {
 public:
  RankLimit(const WindowGroupLimit& limit, const PlanPtr& plan, const TaskScope& scope)
      : limit_(limit), child_(plan->child()), input_(open_operator(child_, scope)), scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    const std::optional<Batch> rows = input_->rest();
    if (!rows) return std::nullopt;
    scope_.profile().compute(work::Operation::Evaluate, rows->full_size_rows());
    const WindowInput input(*rows, child_->output(), limit_.partition_by, limit_.order_by, scope_);
    const Column ranks = compute_window_function(limit_.rank, input);
    const Rows& starts = input.partition_starts();
    const std::vector<std::int64_t> partition_weights =
        input.partition_weights(limit_.partial ? 1 : key_share(child_, scope_));
    Rows kept;
    std::vector<std::int64_t> weights;
    for (std::size_t partition = 0; partition < partition_weights.size(); ++partition) {
      RowIndex end = starts[partition];
      while (end < starts[partition + 1] && ranks.at<std::int32_t>(end) <= limit_.limit) ++end;
      // Spark hands on a row before it knows its rank. The filter above drops it.
      const bool has_ties = limit_.rank->as<WindowCall>()->function->kind != WindowFunction::Kind::RowNumber;
      if (has_ties && end < starts[partition + 1]) ++end;
      // Each partition of the full size keeps `limit` rows, however few of them exist.
      const std::int64_t count = std::max<std::int64_t>(1, end - starts[partition]);
      const std::int64_t most = mul_div(partition_weights[partition], std::max(count, limit_.limit), count);
      for (RowIndex row = starts[partition]; row < end; ++row) {
        kept.push_back(row);
        weights.push_back(std::min(rows->weights.at(row), most));
      }
    }
    return Batch{take_columns(rows->columns, kept), std::ssize(kept), weights_from(weights)};
  }

  const WindowGroupLimit& limit_;
  PlanPtr child_;
  OperatorPtr input_;
  TaskScope scope_;
};

}  // namespace

OperatorPtr open_node(const Window& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<WindowOperator>(node, plan, scope);
}

OperatorPtr open_node(const WindowGroupLimit& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<RankLimit>(node, plan, scope);
}

}  // namespace firedrill
