#pragma once

#include "engine/expr/aggregate_function.hpp"
#include "engine/operators/operator.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {

// A task's sorted rows, cut into window partitions and, within those, into peers: rows that tie in the order.
class WindowInput {
 public:
  WindowInput(Batch sorted, Exprs columns, const Exprs& partition_by, const Exprs& order_by,
              const TaskScope& scope);

  [[nodiscard]] const Batch& rows() const { return rows_; }
  [[nodiscard]] std::vector<Column> evaluate(const Exprs& exprs) const;
  [[nodiscard]] const Rows& partition_starts() const { return partition_starts_; }
  // How many partitions each stands for at full size.
  [[nodiscard]] std::vector<std::int64_t> partition_weights(double key_share) const;

  // Calls `visit(row, partition, peers)` for each row in order.
  template <class Visit>
  void for_each_row(Visit visit) const {
    std::size_t partition = 0;
    for (std::size_t run = 0; run + 1 < peer_starts_.size(); ++run) {
      const RowFrame peers{peer_starts_[run], peer_starts_[run + 1]};
      if (peers.begin == partition_starts_[partition + 1]) ++partition;
      const RowFrame whole{partition_starts_[partition], partition_starts_[partition + 1]};
      for (RowIndex row = peers.begin; row < peers.end; ++row) visit(row, whole, peers);
    }
  }

  // Each row's frame under a Windowed expression.
  [[nodiscard]] std::vector<RowFrame> frames(const ExprPtr& windowed) const;

 private:
  // One end of each row's frame. An upper end is exclusive.
  [[nodiscard]] Rows frame_ends(FrameBound bound, const ExprPtr& offset, bool counts_rows,
                                bool is_upper) const;

  Batch rows_;
  Exprs columns_;
  TaskScope scope_;
  std::vector<Column> partition_keys_;
  RowOrder order_;
  Rows partition_starts_;
  Rows peer_starts_;
};

// The value of a Windowed expression, or of a ranking WindowCall, for each row.
Column compute_window_function(const ExprPtr& expr, const WindowInput& input);

}  // namespace firedrill
