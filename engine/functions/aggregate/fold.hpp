#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"
#include "engine/functions/aggregate/binding.hpp"

namespace firedrill::aggregates {

// The accumulator of a function that folds rows into one state for each group. An Op has
//   State                          copyable; a new one has seen no row
//   adder(arguments)               returns the function add(state, row) for that batch
//   merger(buffers)                likewise
//   buffers(states), results(states)
//   any_order()                    whether rows may be added last to first
//   joins(arguments), join(a, b)   optional: whether a state can take in that of later rows, and doing so
//   settle(states)                 optional: called after each batch
template <class Op>
class Fold final : public Accumulator {
 public:
  explicit Fold(Op op) : op_(std::move(op)) {}

  void resize(std::int64_t groups) override { states_.resize(groups); }

  void update(std::span<const RowIndex> groups, const Batch& arguments) override {
    const auto add = op_.adder(arguments);
    if (states_.size() == 1) {
      State state = std::move(states_[0]);  // So that it can stay in registers.
      for (std::int64_t row = 0; row < arguments.rows; ++row) add(state, row);
      states_[0] = std::move(state);
    } else {
      fold(groups, add);
    }
    settle();
  }

  void merge(std::span<const RowIndex> groups, const Batch& buffers) override {
    fold(groups, op_.merger(buffers));
    settle();
  }

  // A frame that contains its neighbour at one end starts from its state, so running totals take linear time.
  void update_frames(std::span<const RowFrame> frames, const Batch& arguments) override {
    const auto add = op_.adder(arguments);
    const std::int64_t count = std::ssize(frames);
    states_.resize(count);
    if constexpr (requires { op_.joins(arguments); }) {
      if (op_.joins(arguments)) return slide(frames, add);
    }
    for (std::int64_t first = 0, last = 0; first < count; first = ++last) {
      while (op_.any_order() && last + 1 < count && frames[last + 1].end == frames[first].end &&
             frames[last + 1].begin >= frames[last].begin) {
        ++last;
      }
      const bool grows = last == first && first > 0 && frames[first - 1].begin == frames[first].begin &&
                         frames[first - 1].end <= frames[first].end;
      for (std::int64_t at = last; at >= first; --at) {
        if (grows || at < last) states_[at] = states_[grows ? at - 1 : at + 1];
        const RowIndex end = at < last ? frames[at + 1].begin : frames[at].end;
        for (RowIndex row = grows ? frames[at - 1].end : frames[at].begin; row < end; ++row)
          add(states_[at], row);
      }
    }
  }

  std::vector<Column> buffers() override { return op_.buffers(states_); }
  Column results() override { return op_.results(states_); }

 private:
  using State = Op::State;

  void fold(std::span<const RowIndex> groups, const auto& add) {
    State* states = states_.data();
    constexpr std::int64_t kAhead = 24;
    constexpr std::size_t kBytesInCache = 1 << 19;
    const std::int64_t rows = std::ssize(groups);
    const std::int64_t fetch_until = states_.size() * sizeof(State) > kBytesInCache ? rows - kAhead : 0;
    for (std::int64_t row = 0; row < rows; ++row) {
      if (row < fetch_until) __builtin_prefetch(&states[groups[row + kAhead]]);
      add(states[groups[row]], row);
    }
  }

  // A frame is a tail of the rows [first, middle) and the rows [middle, reached). As frames move on, each row
  // is added once to either, however wide they are.
  void slide(std::span<const RowFrame> frames, const auto& add) {
    std::vector<State> tails;
    State head{};
    RowIndex first = 0;
    RowIndex middle = 0;
    RowIndex reached = 0;
    for (std::size_t at = 0; at < frames.size(); ++at) {
      const auto [begin, end] = frames[at];
      if (begin < first || begin >= middle || end < reached) {
        first = begin;
        middle = reached = end;
        head = {};
        tails.assign(end - begin + 1, {});
        for (RowIndex row = end - 1; row >= begin; --row) {
          add(tails[row - first], row);
          op_.join(tails[row - first], tails[row - first + 1]);
        }
      }
      for (; reached < end; ++reached) add(head, reached);
      states_[at] = tails[begin - first];
      op_.join(states_[at], head);
    }
  }

  void settle() {
    if constexpr (requires { op_.settle(states_); }) op_.settle(states_);
  }

  Op op_;
  std::vector<State> states_;
};

template <class Op>
decltype(Definition::start) folding(Op op) {
  return [op = std::move(op)] { return std::make_unique<Fold<Op>>(op); };
}

// One row for each state, from a function that gives a T or an optional one.
template <class T, class State, class ValueOf>
Column column_of(const DataType& type, std::span<State> states, ValueOf value_of) {
  std::vector<std::uint8_t> valid(states.size());
  Column::Layout layout = generate_column<T>(type, std::ssize(states), [&](std::int64_t row) {
                            const std::optional<T> value = std::invoke(value_of, states[row]);
                            valid[row] = value.has_value();
                            return value.value_or(T{});
                          }).layout();
  layout.validity = make_validity(layout.size, [&](std::int64_t row) { return valid[row] != 0; });
  return Column(std::move(layout));
}

// Argument `index`, and NULL wherever any argument is.
inline Column where_all_valid(const Batch& arguments, std::size_t index) {
  Column column = arguments.columns[index];
  for (const Column& other : arguments.columns) column = column.with_nulls_of(other);
  return column;
}

}  // namespace firedrill::aggregates
