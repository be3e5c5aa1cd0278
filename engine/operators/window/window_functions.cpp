#include <algorithm>

#include "engine/column/builder.hpp"
#include "engine/operators/window/window_input.hpp"

namespace firedrill {
namespace {

template <class T, class ValueOf>
Column for_window_rows(TypeKind type, const WindowInput& input, ValueOf value_of) {
  BufferBuilder buffer(input.rows().rows * sizeof(T));
  T* values = buffer.as<T>();
  input.for_each_row([&](RowIndex row, RowFrame partition, RowFrame peers) {
    values[row] = value_of(row, partition, peers);
  });
  return Column({.type = type, .size = input.rows().rows, .values = buffer.finish()});
}

// The first buckets take one more row each, until the remainder is used up.
std::int32_t tile_of(std::int64_t place, std::int64_t rows, std::int64_t buckets) {
  const std::int64_t size = rows / buckets;
  const std::int64_t in_larger = rows % buckets * (size + 1);
  return static_cast<std::int32_t>(
      1 + (place < in_larger ? place / (size + 1) : rows % buckets + (place - in_larger) / size));
}

Column ranking(const WindowFunction& function, const WindowInput& input) {
  using enum WindowFunction::Kind;
  if (function.kind == PercentRank || function.kind == CumeDist) {
    return for_window_rows<double>(TypeKind::Double, input,
                                   [&](RowIndex, RowFrame partition, RowFrame peers) {
                                     const double rows = partition.end - partition.begin;
                                     if (function.kind == CumeDist)
                                       return (peers.end - partition.begin) / rows;
                                     return rows > 1 ? (peers.begin - partition.begin) / (rows - 1) : 0.0;
                                   });
  }
  std::int32_t dense_rank = 0;
  return for_window_rows<std::int32_t>(
      TypeKind::Integer, input, [&](RowIndex row, RowFrame partition, RowFrame peers) {
        if (function.kind == RowNumber) return row - partition.begin + 1;
        if (function.kind == Rank) return peers.begin - partition.begin + 1;
        if (function.kind == Ntile)
          return tile_of(row - partition.begin, partition.end - partition.begin, function.offset);
        return dense_rank = row == partition.begin ? 1 : dense_rank + (row == peers.begin ? 1 : 0);
      });
}

// The rows that an offset counts: all, or those whose value is not NULL.
class CountedRows {
 public:
  CountedRows(const Column& values, bool ignore_nulls) : before_(values.size() + 1) {
    for (RowIndex row = 0; row < values.size(); ++row) {
      if (!ignore_nulls || values.is_valid(row)) rows_.push_back(row);
      before_[row + 1] = static_cast<RowIndex>(rows_.size());
    }
  }

  // The counted row `steps` after the first one from `row` on, if it is within the frame; else -1.
  [[nodiscard]] RowIndex step(RowIndex row, std::int64_t steps, RowFrame frame) const {
    const std::int64_t place = before_[row] + steps;
    return place >= before_[frame.begin] && place < before_[frame.end] ? rows_[place] : -1;
  }

 private:
  Rows rows_;
  Rows before_;
};

// lag and lead. Their arguments are the value, the offset and the default.
Column shifted(const ExprPtr& call, const WindowFunction& function, const WindowInput& input) {
  const std::vector<Column> values = input.evaluate({call->children[0], call->children[2]});
  if (function.offset == 0) return values[0];
  const CountedRows counted(values[0], function.ignore_nulls);
  const auto size = static_cast<RowIndex>(input.rows().rows);
  Rows sources(size);
  input.for_each_row([&](RowIndex row, RowFrame partition, RowFrame) {
    const RowIndex found = function.offset > 0 ? counted.step(row + 1, function.offset - 1, partition)
                                               : counted.step(row, function.offset, partition);
    sources[row] = found >= 0 ? found : size + row;
  });
  return take(concat(values), sources);
}

Column nth_in_frame(const ExprPtr& windowed, const WindowFunction& function, const WindowInput& input) {
  const Column values = input.evaluate({windowed->children[0]->children[0]})[0];
  const CountedRows counted(values, function.ignore_nulls);
  Rows sources;
  for (const RowFrame frame : input.frames(windowed))
    sources.push_back(counted.step(frame.begin, function.offset - 1, frame));
  return take(values, sources);
}

// Neighbouring rows with the same frame share one group.
Column aggregate_over_frames(const ExprPtr& windowed, const WindowInput& input) {
  const ExprPtr& call = windowed->children[0];
  const AggregateCall& aggregate = *call->as<AggregateCall>();
  if (aggregate.distinct || aggregate.has_filter) not_supported("DISTINCT or FILTER in a window aggregate");
  std::vector<RowFrame> frames = input.frames(windowed);
  Rows groups(frames.size());
  RowIndex last = 0;
  for (std::size_t row = 0; row < frames.size(); ++row) {
    if (frames[row].begin != frames[last].begin || frames[row].end != frames[last].end)
      frames[++last] = frames[row];
    groups[row] = last;
  }
  frames.resize(last + 1);
  const std::unique_ptr<Accumulator> accumulator = aggregate.function->start();
  accumulator->update_frames(frames, input.rows().with_columns(input.evaluate(call->children)));
  return take(accumulator->results(), groups);
}

}  // namespace

Column compute_window_function(const ExprPtr& expr, const WindowInput& input) {
  const ExprPtr& call = expr->is<Windowed>() ? expr->children[0] : expr;
  if (call->is<AggregateCall>()) return aggregate_over_frames(expr, input);
  if (!call->is<WindowCall>()) not_supported("a pandas UDF over a window");
  const WindowFunction& function = *call->as<WindowCall>()->function;
  if (function.kind == WindowFunction::Kind::Shift) return shifted(call, function, input);
  if (function.kind == WindowFunction::Kind::NthValue) return nth_in_frame(expr, function, input);
  return ranking(function, input);
}

}  // namespace firedrill
