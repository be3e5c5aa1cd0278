#include "engine/operators/window/window_input.hpp"

#include <algorithm>

#include "engine/rows/full_size.hpp"

namespace firedrill {

WindowInput::WindowInput(Batch sorted, Exprs columns, const Exprs& partition_by, const Exprs& order_by,
                         const TaskScope& scope)
    : rows_(std::move(sorted)),
      columns_(std::move(columns)),
      scope_(scope),
      partition_keys_(evaluate(partition_by)),
      order_(RowOrder::of(evaluate(order_by), order_by)),
      partition_starts_(run_starts(partition_keys_, rows_.rows)) {
  std::vector<Column> keys = partition_keys_;
  keys.append_range(order_.columns);
  peer_starts_ = run_starts(keys, rows_.rows);
}

std::vector<Column> WindowInput::evaluate(const Exprs& exprs) const {
  return Expressions(exprs, columns_, scope_).of(rows_);
}

std::vector<std::int64_t> WindowInput::partition_weights(double key_share) const {
  if (!is_scaled(rows_)) return std::vector<std::int64_t>(partition_starts_.size() - 1, 1);
  const Rows firsts(partition_starts_.begin(), partition_starts_.end() - 1);
  return group_weights(take_columns(partition_keys_, firsts), run_sizes(rows_, partition_starts_), key_share);
}

Rows WindowInput::frame_ends(FrameBound bound, const ExprPtr& offset, bool counts_rows, bool is_upper) const {
  Rows ends(rows_.rows);
  if (bound == FrameBound::UnboundedPreceding || bound == FrameBound::UnboundedFollowing) {
    const bool is_start = bound == FrameBound::UnboundedPreceding;
    for_each_row([&](RowIndex row, RowFrame partition, RowFrame) {
      ends[row] = is_start ? partition.begin : partition.end;
    });
  } else if (counts_rows) {
    const std::int64_t given = offset ? evaluate_constant(offset).integer(0) : 0;
    const std::int64_t ahead = std::clamp<std::int64_t>(given, INT32_MIN, INT32_MAX) + (is_upper ? 1 : 0);
    for_each_row([&](RowIndex row, RowFrame partition, RowFrame) {
      ends[row] =
          static_cast<RowIndex>(std::clamp<std::int64_t>(row + ahead, partition.begin, partition.end));
    });
  } else if (!offset) {
    for_each_row(
        [&](RowIndex row, RowFrame, RowFrame peers) { ends[row] = is_upper ? peers.end : peers.begin; });
  } else {
    const std::vector<Column> limits = evaluate({offset});
    RowIndex end = 0;
    for_each_row([&](RowIndex row, RowFrame partition, RowFrame) {
      end = std::max(end, partition.begin);
      while (end < partition.end && order_.compare(end, limits, row) < (is_upper ? 1 : 0)) ++end;
      ends[row] = end;
    });
  }
  return ends;
}

std::vector<RowFrame> WindowInput::frames(const ExprPtr& windowed) const {
  const Windowed& frame = *windowed->as<Windowed>();
  const ExprPtr lower = frame.lower == FrameBound::Offset ? windowed->children[1] : nullptr;
  const ExprPtr upper = frame.upper == FrameBound::Offset ? windowed->children.back() : nullptr;
  const Rows begins = frame_ends(frame.lower, lower, frame.rows, false);
  const Rows ends = frame_ends(frame.upper, upper, frame.rows, true);
  std::vector<RowFrame> frames(rows_.rows);
  for (std::size_t row = 0; row < frames.size(); ++row)
    frames[row] = {begins[row], std::max(begins[row], ends[row])};
  return frames;
}

}  // namespace firedrill
