// Every join streams one side past an index of the other. Spark's algorithms differ in which side that is,
// in what they cost and hold, and in the order of matches; a sort-merge join gets its order from its input.
#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/column/builder.hpp"
#include "engine/operators/join/broadcast.hpp"
#include "engine/operators/join/matcher.hpp"
#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

using Algorithm = JoinRows::Algorithm;
using Wanted = BatchMatcher::Wanted;

struct JoinSides {
  JoinSides(const JoinRows& node, const PlanPtr& plan)
      : held_is_left(node.algorithm == Algorithm::SortMerge
                         ? node.type == JoinType::RightOuter
                         : node.algorithm != Algorithm::Cartesian && node.build_left),
        gives_pairs(node.type != JoinType::LeftSemi && node.type != JoinType::LeftAnti &&
                    node.type != JoinType::Existence),
        keeps_streamed(keeps(node.type, !held_is_left)),
        keeps_held(keeps(node.type, held_is_left)),
        streamed(plan->child(held_is_left ? 1 : 0)),
        held(plan->child(held_is_left ? 0 : 1)),
        streamed_keys(held_is_left ? node.right_keys : node.left_keys),
        held_keys(held_is_left ? node.left_keys : node.right_keys) {}

  // Whether the output depends on which rows of the side found no match.
  static bool keeps(JoinType type, bool left) {
    if (type == JoinType::Inner || type == JoinType::Cross) return false;
    return type == JoinType::FullOuter || left == (type != JoinType::RightOuter);
  }

  bool held_is_left;
  bool gives_pairs;
  bool keeps_streamed;
  bool keeps_held;
  const PlanPtr& streamed;
  const PlanPtr& held;
  const Exprs& streamed_keys;
  const Exprs& held_keys;
};

class Joiner final : public Operator {
 public:
  Joiner(const JoinRows& node, const JoinSides& sides, OperatorPtr streamed, OperatorPtr held,
         const TaskScope& scope)
      : node_(node),
        sides_(sides),
        scope_(scope),
        streamed_(std::move(streamed), Expressions(sides.streamed_keys, sides.streamed->output(), scope)),
        held_input_(std::move(held)) {
    if (node.condition)
      condition_.emplace(node.condition, sides.streamed->output(), sides.held->output(), scope);
  }

  std::optional<Batch> next() override {
    while (!finished_) {
      std::optional<Batch> rows = matcher_ && !matcher_->done() ? match_more() : advance();
      if (!rows || rows->rows == 0) continue;
      if (sides_.gives_pairs) scope_.profile().compute(operation(), rows->full_size_rows());
      return rows;
    }
    return std::nullopt;
  }

  void leave_out(const Unread& columns) override { unread_ = columns; }

 private:
  [[nodiscard]] bool merges() const { return node_.algorithm == Algorithm::SortMerge; }
  [[nodiscard]] work::Operation operation() const {
    if (sides_.held_keys.empty()) return work::Operation::NestedLoop;
    return merges() ? work::Operation::MergeJoin : work::Operation::HashProbe;
  }
  [[nodiscard]] Wanted wanted() const {
    if (!sides_.keeps_streamed) return Wanted::Matches;
    return sides_.gives_pairs ? Wanted::MatchesAndLoneRows : Wanted::AnyMatch;
  }

  std::optional<Batch> advance() {
    if (merges() && node_.type == JoinType::FullOuter) return merge_in_full();
    if (!index_ && !merges()) build_index();
    std::optional<EvaluatedInput::Item> item = streamed_.next();
    if (!item) return finish();
    // A merge touches its other side only when it has a key to look for.
    if (held_input_ && has_key(*item)) build_index();
    if (!index_) set_index(no_rows_of(sides_.held), {});
    start_matching(std::move(*item));
    return std::nullopt;
  }

  static bool has_key(const EvaluatedInput::Item& item) {
    for (std::int64_t row = 0; row < item.rows.rows; ++row) {
      if (!has_null_key(item.values, row)) return true;
    }
    return false;
  }

  static Batch no_rows_of(const PlanPtr& side) { return Batch::empty(schema_of(side->output())); }

  void set_index(Batch rows, std::vector<Column> keys) {
    const bool hashes = node_.algorithm == Algorithm::ShuffledHash;
    index_ =
        std::make_shared<JoinIndex>(std::move(rows), std::move(keys),
                                    hashes ? JoinIndex::Order::NewestFirst : JoinIndex::Order::OldestFirst);
  }

  void build_index() {
    if (const auto* read = sides_.held->as<BroadcastRead>()) {
      index_ = read->broadcast->read(sides_.held_keys, read->columns, scope_);
    } else {
      Batch rows = std::exchange(held_input_, nullptr)->rest().value_or(no_rows_of(sides_.held));
      std::vector<Column> keys = Expressions(sides_.held_keys, sides_.held->output(), scope_).of(rows);
      if (node_.algorithm == Algorithm::ShuffledHash) scope_.hold(work::HoldRows::Holder::HashJoin, rows);
      if (node_.algorithm == Algorithm::Cartesian) scope_.hold(work::HoldRows::Holder::RowBuffer, rows);
      scope_.profile().compute(merges() ? work::Operation::MergeJoin : work::Operation::HashBuild,
                               rows.full_size_rows());
      set_index(std::move(rows), std::move(keys));
    }
    if (sides_.keeps_held) held_matched_.resize(index_->rows().rows);
  }

  void start_matching(EvaluatedInput::Item item) {
    const std::int64_t looked_at = sides_.held_keys.empty() ? index_->rows().full_size_rows() : 1;
    scope_.profile().compute(operation(), mul_div(item.rows.full_size_rows(), looked_at, 1));
    matcher_.emplace(std::move(item), *index_, condition_ ? &*condition_ : nullptr, wanted());
    if (merges() && !index_->is_unique() && (sides_.gives_pairs || condition_)) hold_matches();
  }

  // A merge keeps all rows of the key at hand on the heap, where nothing can spill them.
  void hold_matches() {
    const Batch& held = index_->rows();
    std::int64_t most = 0;
    RowIndex previous = kNoId;
    for (const RowIndex id : matcher_->key_ids()) {
      if (id == kNoId || id == std::exchange(previous, id)) continue;
      const std::span<const RowIndex> rows = index_->matches(id);
      most = std::max(most, mul_div(std::ssize(rows), held.weights.at(rows[0]), index_->spread(rows[0])));
    }
    if (most <= most_matches_) return;
    most_matches_ = most;
    const Batch sample = held.slice(0, std::min<std::int64_t>(held.rows, 64));
    const Bytes bytes = unsafe_row_bytes(sample).scaled(most, sample.full_size_rows());
    scope_.log_again(matches_step_, work::HoldObjects{Bytes{capped(bytes.count())}});
  }

  RowPairs next_pairs() {
    RowPairs pairs = matcher_->next();
    if (sides_.keeps_held) {
      for (const RowIndex row : pairs.held) {
        if (row >= 0) held_matched_[row] = 1;
      }
    }
    return pairs;
  }

  std::optional<Batch> match_more() {
    const RowPairs pairs = next_pairs();
    if (sides_.gives_pairs) {
      if (pairs.size() == 0) return std::nullopt;
      return join_rows(matcher_->streamed(), *index_, pairs, sides_.held_is_left, unread_);
    }
    if (!matcher_->done() || !sides_.keeps_streamed) return std::nullopt;
    return node_.null_aware ? not_in(matcher_->streamed())
                            : left_rows(matcher_->streamed().rows, matcher_->matched());
  }

  // Of a semi, anti or existence join.
  [[nodiscard]] std::optional<Batch> left_rows(Batch rows, const std::vector<std::uint8_t>& matched) const {
    const bool is_anti = node_.type == JoinType::LeftAnti;
    const Column passes = generate_column<bool>(
        TypeKind::Boolean, rows.rows, [&](std::int64_t row) { return (matched[row] != 0) != is_anti; });
    if (node_.type != JoinType::Existence) return keep_rows(rows, true_rows(passes));
    rows.columns.push_back(passes);
    return rows;
  }

  // A NULL on either side might equal anything.
  std::optional<Batch> not_in(const EvaluatedInput::Item& item) {
    const Column& held_key = index_->keys()[0];
    if (held_key.size() == 0) return item.rows;
    if (!held_has_null_) {
      held_has_null_ =
          std::ranges::any_of(all_rows(held_key.size()), [&](RowIndex row) { return held_key.is_null(row); });
    }
    if (*held_has_null_) return std::nullopt;
    std::vector<std::uint8_t> matched = matcher_->matched();
    for (std::int64_t row = 0; row < item.rows.rows; ++row)
      matched[row] |= static_cast<std::uint8_t>(item.values[0].is_null(row));
    return left_rows(item.rows, matched);
  }

  void add_lone_held_rows(RowPairs& pairs) const {
    for (RowIndex id = 0; id < index_->key_count(); ++id) {
      for (const RowIndex row : index_->matches(id)) {
        if (held_matched_[row] == 0) pairs.add(kNoId, row);
      }
    }
  }

  std::optional<Batch> finish() {
    finished_ = true;
    if (!sides_.keeps_held) return std::nullopt;
    if (!sides_.gives_pairs) return left_rows(index_->rows(), held_matched_);
    RowPairs pairs;
    add_lone_held_rows(pairs);
    return join_rows({no_rows_of(sides_.streamed)}, *index_, pairs, sides_.held_is_left, unread_);
  }

  // The lone rows of both sides lie between the matches, so all pairs are found first and then put in order.
  Batch merge_in_full() {
    finished_ = true;
    std::vector<Batch> rows{no_rows_of(sides_.streamed)};
    std::vector<Batch> keys(1);
    for (const ExprPtr& key : sides_.streamed_keys) keys[0].columns.push_back(Column::nulls(key->type, 0));
    while (auto item = streamed_.next()) {
      keys.push_back({std::move(item->values), item->rows.rows});
      rows.push_back(std::move(item->rows));
    }
    build_index();
    start_matching({concat(rows), concat(keys).columns});
    RowPairs pairs;
    while (!matcher_->done()) {
      const RowPairs more = next_pairs();
      pairs.streamed.append_range(more.streamed);
      pairs.held.append_range(more.held);
    }
    add_lone_held_rows(pairs);
    return join_rows(matcher_->streamed(), *index_, in_merge_order(pairs, matcher_->streamed(), *index_),
                     false, unread_);
  }

  const JoinRows& node_;
  JoinSides sides_;
  TaskScope scope_;
  EvaluatedInput streamed_;
  OperatorPtr held_input_;  // Until it has been read.
  std::optional<JoinCondition> condition_;
  std::shared_ptr<const JoinIndex> index_;
  std::optional<BatchMatcher> matcher_;
  std::vector<std::uint8_t> held_matched_;
  std::optional<bool> held_has_null_;
  std::int64_t most_matches_ = 0;
  std::optional<std::size_t> matches_step_;
  Unread unread_;
  bool finished_ = false;
};

}  // namespace

int join_partition_count(const JoinRows& node, const PlanPtr& plan) {
  const JoinSides sides(node, plan);
  const int streamed = partition_count(sides.streamed);
  return node.algorithm == Algorithm::Cartesian
             ? limits::checked_partitions(std::int64_t{streamed} * partition_count(sides.held))
             : streamed;
}

OperatorPtr open_node(const JoinRows& node, const PlanPtr& plan, const TaskScope& scope) {
  const JoinSides sides(node, plan);
  OperatorPtr streamed;
  OperatorPtr held;
  if (node.algorithm == Algorithm::Cartesian) {
    const int across = partition_count(sides.held);
    streamed = open_operator(sides.streamed, scope.at(scope.partition() / across));
    held = open_operator(sides.held, scope.at(scope.partition() % across));
  } else {
    streamed = open_operator(sides.streamed, scope);
    if (!sides.held->is<BroadcastRead>()) held = open_operator(sides.held, scope);
  }
  return std::make_unique<Joiner>(node, sides, std::move(streamed), std::move(held), scope);
}

}  // namespace firedrill
