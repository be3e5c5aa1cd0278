#include "engine/operators/window/whole_partitions.hpp"

#include "engine/rows/full_size.hpp"

namespace firedrill {

WholePartitions::WholePartitions(const PlanPtr& sorted, const Exprs& partition_by, const Exprs& order_by,
                                 const TaskScope& scope)
    : columns_(sorted->output()),
      partition_by_(partition_by),
      order_by_(order_by),
      scope_(scope),
      input_(open_operator(sorted, scope)),
      keys_(partition_by, columns_, scope.context()) {}

std::optional<WindowInput> WholePartitions::next() {
  constexpr std::size_t kLeastBatches = 8;
  std::vector<Batch> piece = std::exchange(held_, {});
  while (input_ && held_.empty()) {
    std::optional<Batch> batch = input_->next();
    if (!batch) {
      input_.reset();
    } else if (piece.size() < kLeastBatches || is_scaled(*batch)) {
      piece.push_back(std::move(*batch));
    } else {
      const Rows starts = run_starts(keys_.evaluate(*batch), batch->rows);
      const RowIndex cut = starts[1];
      piece.push_back(batch->slice(0, cut));
      if (cut < batch->rows) held_.push_back(batch->slice(cut, batch->rows - cut));
    }
  }
  if (piece.empty()) return std::nullopt;
  Batch rows = concat(std::exchange(piece, {}));
  return WindowInput(std::move(rows), columns_, partition_by_, order_by_, scope_);
}

}  // namespace firedrill
