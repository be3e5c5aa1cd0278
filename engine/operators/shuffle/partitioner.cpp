#include "engine/operators/shuffle/partitioner.hpp"

#include <algorithm>
#include <ranges>

#include "engine/base/spark_random.hpp"
#include "engine/base/vectorized.hpp"
#include "engine/column/builder.hpp"
#include "engine/rows/leading_words.hpp"
#include "engine/rows/row_hash.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

// How many of the sorted words are less than each of the others. One step of all searches at a time, so that
// none waits for its last, and without branches, which would be mispredicted.
FD_VECTORIZED void count_less(std::span<const std::int64_t> sorted, std::span<const std::int64_t> words,
                              RowIndex* __restrict counts) {
  for (auto left = static_cast<RowIndex>(sorted.size()); left > 0;) {
    const RowIndex step = left > 1 ? left / 2 : 1;
    for (std::size_t row = 0; row < words.size(); ++row)
      counts[row] += step & -static_cast<RowIndex>(sorted[counts[row] + step - 1] < words[row]);
    left -= step;
  }
}

// As Java's floorMod. The quotient of two such integers is exact enough in a double, which vectorises.
FD_VECTORIZED void take_remainders(std::span<RowIndex> hashes, RowIndex count) {
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    const RowIndex hash = hashes[row];
    const RowIndex remainder = hash - static_cast<RowIndex>(static_cast<double>(hash) / count) * count;
    hashes[row] = remainder < 0 ? remainder + count : remainder;
  }
}

class RoundRobinSort final : public BlockingOperator {
 public:
  RoundRobinSort(OperatorPtr input, const TaskScope& scope) : input_(std::move(input)), scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    const std::optional<Batch> rows = input_->rest();
    scope_.hold(work::HoldRows::Holder::Sort, rows.value_or(Batch{}));
    if (!rows) return std::nullopt;
    scope_.profile().compute(work::Operation::Sort, rows->full_size_rows());
    const Column bytes = to_unsafe_rows(*rows);
    const std::vector<std::int32_t> hashes = murmur3_rows({&bytes, 1}, rows->rows);
    const Column hash = generate_column<std::int64_t>(TypeKind::Long, rows->rows,
                                                      [&](std::int64_t row) { return hashes[row]; });
    const Column length = generate_column<std::int64_t>(TypeKind::Long, rows->rows,
                                                        [&](std::int64_t row) { return bytes.length(row); });
    return take(*rows, sort_rows(RowOrder::ascending({hash, length, bytes}), all_rows(rows->rows)));
  }

  OperatorPtr input_;
  TaskScope scope_;
};

}  // namespace

Partitioner::Partitioner(const ShuffleWrite& write, int map_partition)
    : write_(write), last_dealt_(XorShiftRandom(map_partition).next_int(write.partitions)) {
  if (write.kind != ShuffleWrite::Kind::Range || write.partitions == 1) return;
  bounds_ = RowOrder::of(write.bounds.columns, write.keys);
  prefix_ = common_prefix(bounds_.columns[0]);
  bound_words_ = leading_words(bounds_.columns[0], bounds_.keys[0], prefix_);
}

Rows Partitioner::reducers_of(const std::vector<Column>& keys, std::int64_t rows) {
  if (write_.partitions == 1) return Rows(rows);
  if (write_.kind == ShuffleWrite::Kind::Hash) return by_hash(keys, rows);
  return write_.kind == ShuffleWrite::Kind::Range ? by_range(keys, rows) : in_turn(rows);
}

Rows Partitioner::by_hash(const std::vector<Column>& keys, std::int64_t rows) const {
  Rows reducers = murmur3_rows(keys, rows);
  take_remainders(reducers, write_.partitions);
  return reducers;
}

// A key's reducer is the number of bounds below it. Its leading word decides, unless a bound has the same.
Rows Partitioner::by_range(const std::vector<Column>& keys, std::int64_t rows) const {
  const std::vector<std::int64_t> words = leading_words(keys[0], bounds_.keys[0], prefix_);
  Rows reducers(rows);
  count_less(bound_words_, words, reducers.data());
  for (RowIndex row = 0; row < rows; ++row) {
    const auto rest = std::span(bound_words_).subspan(reducers[row]);
    if (rest.empty() || rest[0] != words[row]) continue;
    const auto ties = rest.size() == 1 || rest[1] != words[row]
                          ? 1
                          : static_cast<RowIndex>(std::ranges::upper_bound(rest, words[row]) - rest.begin());
    const auto places = std::views::iota(reducers[row], reducers[row] + ties);
    const auto is_below = [&](RowIndex bound) { return bounds_.compare(bound, keys, row) < 0; };
    reducers[row] += static_cast<RowIndex>(std::ranges::partition_point(places, is_below) - places.begin());
  }
  return reducers;
}

Rows Partitioner::in_turn(std::int64_t rows) {
  Rows reducers(rows);
  for (RowIndex& reducer : reducers)
    reducer = last_dealt_ = last_dealt_ + 1 == write_.partitions ? 0 : last_dealt_ + 1;
  return reducers;
}

OperatorPtr sort_for_round_robin(OperatorPtr input, const TaskScope& scope) {
  return std::make_unique<RoundRobinSort>(std::move(input), scope);
}

}  // namespace firedrill
