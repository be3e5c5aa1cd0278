#include "engine/operators/join/matcher.hpp"

namespace firedrill {

JoinCondition::JoinCondition(const ExprPtr& condition, const Exprs& streamed, const Exprs& held,
                             const TaskScope& scope)
    : condition_({condition}, pick_columns(condition, streamed, held), scope) {}

Exprs JoinCondition::pick_columns(const ExprPtr& condition, const Exprs& streamed, const Exprs& held) {
  const ColumnIds read = references(condition);
  Exprs picked;
  const auto pick = [&](const Exprs& side, std::vector<std::size_t>& places) {
    for (std::size_t place = 0; place < side.size(); ++place) {
      if (!read.contains(id_of(side[place]))) continue;
      places.push_back(place);
      picked.push_back(side[place]);
    }
  };
  pick(streamed, streamed_columns_);
  pick(held, held_columns_);
  return picked;
}

std::optional<JoinCondition::Failure> JoinCondition::filter(RowPairs& pairs, const Batch& streamed,
                                                            const Batch& held) {
  Batch input{.rows = pairs.size(), .weights = {.each = streamed.weights.at(0)}};
  for (const std::size_t place : streamed_columns_)
    input.columns.push_back(take(streamed.columns[place], pairs.streamed));
  for (const std::size_t place : held_columns_)
    input.columns.push_back(take(held.columns[place], pairs.held));
  const Evaluator::Prefix prefix = condition_.prefix_of(input);
  std::optional<Failure> failure;
  if (prefix.error) failure.emplace(*prefix.error, pairs.streamed[prefix.values.rows]);
  RowPairs kept;
  for (const RowIndex pair : true_rows(prefix.values.columns[0]))
    kept.add(pairs.streamed[pair], pairs.held[pair]);
  pairs = std::move(kept);
  return failure;
}

BatchMatcher::BatchMatcher(EvaluatedInput::Item streamed, const JoinIndex& held, JoinCondition* condition,
                           Wanted wanted)
    : streamed_(std::move(streamed)),
      held_(held),
      condition_(condition),
      wanted_(wanted),
      ids_(held.find(streamed_.values, streamed_.rows.rows)),
      matched_(streamed_.rows.rows) {}

RowPairs BatchMatcher::next() {
  if (error_) throw SparkError(*error_);
  if (condition_ == nullptr && (held_.is_unique() || wanted_ == Wanted::AnyMatch)) return all_at_once();
  const RowIndex first_row = row_;
  RowPairs pairs = next_candidates();
  if (condition_ != nullptr && pairs.size() > 0) {
    if (const auto failure = condition_->filter(pairs, streamed_.rows, held_.rows())) {
      error_ = failure->error;
      row_ = failure->streamed_row;
    }
  }
  for (const RowIndex row : pairs.streamed) matched_[row] = 1;
  // Spark stops at a row's first match, and so never meets a bad pair after it.
  if (error_ && wanted_ == Wanted::AnyMatch && matched_[row_] != 0) error_.reset();
  return wanted_ == Wanted::MatchesAndLoneRows ? with_lone_rows(pairs, first_row, row_) : pairs;
}

RowPairs BatchMatcher::all_at_once() {
  row_ = static_cast<RowIndex>(ids_.size());
  for (RowIndex row = 0; row < row_; ++row) matched_[row] = static_cast<std::uint8_t>(ids_[row] != kNoId);
  if (wanted_ == Wanted::AnyMatch) return {};
  if (wanted_ == Wanted::MatchesAndLoneRows) return {all_rows(row_), ids_};
  RowPairs pairs{Rows(row_), Rows(row_)};
  std::size_t count = 0;
  for (RowIndex row = 0; row < std::ssize(ids_); ++row) {
    pairs.streamed[count] = row;
    pairs.held[count] = ids_[row];
    count += matched_[row];
  }
  pairs.streamed.resize(count);
  pairs.held.resize(count);
  return pairs;
}

RowPairs BatchMatcher::next_candidates() {
  constexpr std::size_t kMostPairs = 2 * kBatchRows;
  RowPairs pairs{Rows(kMostPairs), Rows(kMostPairs)};
  std::size_t count = 0;
  for (; row_ < std::ssize(ids_); ++row_, partners_seen_ = 0) {
    if (ids_[row_] == kNoId || (wanted_ == Wanted::AnyMatch && matched_[row_] != 0)) continue;
    const std::span<const RowIndex> partners = held_.matches(ids_[row_]);
    for (const RowIndex row = row_; partners_seen_ < partners.size() && count < kMostPairs; ++count) {
      pairs.streamed[count] = row;
      pairs.held[count] = partners[partners_seen_++];
    }
    if (partners_seen_ < partners.size()) break;
  }
  pairs.streamed.resize(count);
  pairs.held.resize(count);
  return pairs;
}

RowPairs BatchMatcher::with_lone_rows(const RowPairs& pairs, RowIndex first_row, RowIndex end_row) const {
  RowPairs all;
  RowIndex row = first_row;
  const auto add_lone_rows_before = [&](RowIndex end) {
    for (; row < end; ++row) {
      if (matched_[row] == 0) all.add(row, kNoId);
    }
  };
  for (std::int64_t pair = 0; pair < pairs.size(); ++pair) {
    add_lone_rows_before(pairs.streamed[pair]);
    all.add(pairs.streamed[pair], pairs.held[pair]);
  }
  add_lone_rows_before(end_row);
  return all;
}

}  // namespace firedrill
