#include "engine/operators/shuffle/partitioner.hpp"

#include <algorithm>
#include <ranges>

#include "engine/base/spark_random.hpp"
#include "engine/column/builder.hpp"
#include "engine/rows/row_hash.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/unsafe_row.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

// How many of the sorted words are less than `word`. Without branches, which would be mispredicted.
std::size_t count_less(std::span<const std::int64_t> sorted, std::int64_t word) {
  std::size_t first = 0;
  for (std::size_t count = sorted.size(); count > 1; count -= count / 2) {
    first += sorted[first + count / 2 - 1] < word ? count / 2 : 0;
  }
  return first + static_cast<std::size_t>(!sorted.empty() && sorted[first] < word);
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
    : write_(write), last_dealt_(XorShiftRandom(map_partition).next_int(write.partitions)) {}

Rows Partitioner::reducers_of(const std::vector<Column>& keys, std::int64_t rows) {
  if (write_.partitions == 1) return Rows(rows);
  if (write_.kind == ShuffleWrite::Kind::Hash) return by_hash(keys, rows);
  return write_.kind == ShuffleWrite::Kind::Range ? by_range(keys, rows) : in_turn(rows);
}

Rows Partitioner::by_hash(const std::vector<Column>& keys, std::int64_t rows) const {
  // Lemire's remainder by multiplication, of the hash moved up by 2^31; then that move is undone.
  const RowIndex count = write_.partitions;
  const std::uint64_t inverse = UINT64_MAX / count + 1;
  const auto moved_by = static_cast<RowIndex>((std::int64_t{1} << 31) % count);
  Rows reducers = murmur3_rows(keys, rows);
  for (RowIndex& hash : reducers) {
    const std::uint64_t fraction = inverse * (static_cast<std::uint32_t>(hash) ^ 0x80000000U);
    const RowIndex remainder =
        static_cast<RowIndex>((UInt128{fraction} * static_cast<std::uint32_t>(count)) >> 64U) - moved_by;
    hash = remainder < 0 ? remainder + count : remainder;
  }
  return reducers;
}

// A key's reducer is the number of bounds below it.
Rows Partitioner::by_range(const std::vector<Column>& keys, std::int64_t rows) const {
  Rows reducers(rows);
  const auto bound_count = static_cast<RowIndex>(write_.bounds.rows);
  if (bound_count == 0) return reducers;
  const RowOrder bounds = RowOrder::of(write_.bounds.columns, write_.keys);
  const auto search = [&](RowIndex row, RowIndex first, RowIndex last) {
    const auto places = std::views::iota(first, last);
    const auto is_below = [&](RowIndex bound) { return bounds.compare(bound, keys, row) < 0; };
    return first + static_cast<RowIndex>(std::ranges::partition_point(places, is_below) - places.begin());
  };
  if (!fits_word(keys[0].type())) {
    for (RowIndex row = 0; row < rows; ++row) reducers[row] = search(row, 0, bound_count);
    return reducers;
  }
  // The first key decides, unless it is NULL or equals a bound's.
  const std::int64_t flip = bounds.keys[0].ascending ? 0 : -1;
  const Column bound_words = to_words(bounds.columns[0]);
  std::vector<std::int64_t> sorted(bound_count, bounds.keys[0].nulls_first ? INT64_MIN : INT64_MAX);
  for (RowIndex bound = 0; bound < bound_count; ++bound) {
    if (bound_words.is_valid(bound)) sorted[bound] = bound_words.at<std::int64_t>(bound) ^ flip;
  }
  const Column words = to_words(keys[0]);
  for (RowIndex row = 0; row < rows; ++row) {
    const std::int64_t word = words.at<std::int64_t>(row) ^ flip;
    const auto below = static_cast<RowIndex>(count_less(sorted, word));
    const bool is_tie = below < bound_count && sorted[below] == word;
    reducers[row] = words.is_null(row) ? search(row, 0, bound_count)
                    : is_tie           ? search(row, below, bound_count)
                                       : below;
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
