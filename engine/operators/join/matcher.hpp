#pragma once

#include "engine/operators/join/joined_rows.hpp"

namespace firedrill {

// A join's condition beyond its keys. It gathers only the columns that it reads.
class JoinCondition {
 public:
  JoinCondition(const ExprPtr& condition, const Exprs& streamed, const Exprs& held, const TaskScope& scope);

  // Keeps the pairs that meet it. At an error it keeps those before the bad pair.
  struct Failure {
    SparkError error;
    RowIndex streamed_row;
  };
  std::optional<Failure> filter(RowPairs& pairs, const Batch& streamed, const Batch& held);

 private:
  Exprs pick_columns(const ExprPtr& condition, const Exprs& streamed, const Exprs& held);

  std::vector<std::size_t> streamed_columns_;
  std::vector<std::size_t> held_columns_;
  Expressions condition_;
};

// Finds the partners of one streamed batch, a bounded number at a time: a hot key may have millions.
class BatchMatcher {
 public:
  enum class Wanted {
    Matches,
    MatchesAndLoneRows,  // A streamed row without a match, in its place, beside NULLs.
    AnyMatch,            // Only matched() will be read.
  };
  BatchMatcher(EvaluatedInput::Item streamed, const JoinIndex& held, JoinCondition* condition, Wanted wanted);

  [[nodiscard]] bool done() const { return row_ == streamed_.rows.rows && !error_; }
  RowPairs next();  // May be empty.

  [[nodiscard]] const EvaluatedInput::Item& streamed() const { return streamed_; }
  [[nodiscard]] const Rows& key_ids() const { return ids_; }
  [[nodiscard]] const std::vector<std::uint8_t>& matched() const { return matched_; }  // Once done.

 private:
  RowPairs all_at_once();
  RowPairs next_candidates();
  RowPairs with_lone_rows(const RowPairs& pairs, RowIndex first_row, RowIndex end_row) const;

  EvaluatedInput::Item streamed_;
  const JoinIndex& held_;
  JoinCondition* condition_;
  Wanted wanted_;
  Rows ids_;
  std::vector<std::uint8_t> matched_;
  RowIndex row_ = 0;
  std::size_t partners_seen_ = 0;  // Of that row.
  std::optional<SparkError> error_;
};

}  // namespace firedrill
