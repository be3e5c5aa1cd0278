#pragma once

#include "engine/operators/join/join_index.hpp"
#include "engine/operators/operator.hpp"

namespace firedrill {

// Rows of the streamed side beside rows of the held side. A negative one is a row of NULLs.
struct RowPairs {
  Rows streamed;
  Rows held;

  [[nodiscard]] std::int64_t size() const { return std::ssize(streamed); }
  void add(RowIndex streamed_row, RowIndex held_row) {
    streamed.push_back(streamed_row);
    held.push_back(held_row);
  }
};

// The columns of the left side, then those of the right. A joined row weighs the product of its two rows'
// weights, divided by the larger spread of their keys. The streamed item's values are its keys.
Batch join_rows(const EvaluatedInput::Item& streamed, const JoinIndex& held, const RowPairs& pairs,
                bool held_is_left, const Unread& unread);

// Puts the pairs of a full outer join in the order in which a merge of the two sorted sides finds them.
RowPairs in_merge_order(const RowPairs& pairs, const EvaluatedInput::Item& streamed, const JoinIndex& held);

}  // namespace firedrill
