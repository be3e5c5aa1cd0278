#include "engine/execution/hot_key.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/execution/plan_stage.hpp"
#include "engine/expr/display.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/functions/cast/errors.hpp"
#include "engine/operators/shuffle/map_rows.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/key_table.hpp"

namespace firedrill {
namespace {

struct LargestPartition {
  const Shuffle* shuffle = nullptr;
  int reducer = 0;
  Bytes bytes;
};

// A partition that adaptive execution has split among tasks is no longer anyone's burden.
std::optional<LargestPartition> oversized_partition(const ShuffleRead& read) {
  constexpr std::int64_t kTimesMedian = 3;
  const Shuffle& shuffle = *read.shuffle;
  if (shuffle.reducers < 2 || std::ranges::contains(shuffle.outputs, nullptr)) return std::nullopt;
  std::vector<Bytes> sizes(shuffle.reducers);
  for (const auto& output : shuffle.outputs) {
    for (const auto& [reducer, bytes] : output->blocks) sizes[reducer] += bytes;
  }
  const auto largest = std::ranges::max_element(sizes);
  const LargestPartition found{&shuffle, static_cast<int>(largest - sizes.begin()), *largest};
  const auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, median);
  const bool read_whole = std::ranges::any_of(read.slices, [&](const ShuffleSlice& slice) {
    return slice.reduce_begin <= found.reducer && found.reducer < slice.reduce_end &&
           slice.map_end - slice.map_begin == std::ssize(shuffle.outputs);
  });
  if (!read_whole || found.bytes < mebibytes(16) || found.bytes <= *median * kTimesMedian)
    return std::nullopt;
  return found;
}

// The rows of each key. At lesson scale a row may stand for rows of many keys, which are no one key's.
class KeyCounts {
 public:
  void add(std::vector<Column> keys, const Batch& batch) {
    const Rows ids = table_.insert(keys, batch.rows);
    keys_.resize(table_.size());
    for (std::int64_t row = 0; row < batch.rows; ++row) {
      std::int64_t spread = 1;
      for (const Column& key : keys) {
        if (key.spread() != nullptr && key.is_valid(row))
          spread = std::max(spread, key.spread()->per_row.at<std::int64_t>(row));
      }
      Key& key = keys_[ids[row]];
      key = {capped(Int128{key.rows} + batch.weights.at(row) / spread), columns_.size(), row};
    }
    columns_.push_back(std::move(keys));
  }

  [[nodiscard]] std::optional<HotKey> heaviest(const Exprs& names) const {
    if (keys_.empty()) return std::nullopt;
    const Key& key = *std::ranges::max_element(keys_, {}, &Key::rows);
    const auto value = [&](const Column& column) {
      constexpr std::size_t kLongest = 80;
      if (column.is_null(key.row)) return std::string("NULL");
      if (column.type().kind() == TypeKind::Long) return std::to_string(column.integer(key.row));
      const std::string text = sql_value(column, key.row);
      return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
    };
    const auto listed = [&](const auto& parts) {
      return fmt::format(fmt::runtime(names.size() > 1 ? "({})" : "{}"), fmt::join(parts, ", "));
    };
    return HotKey{listed(names | std::views::transform(pretty_name)),
                  listed(columns_[key.batch] | std::views::transform(value)), key.rows};
  }

 private:
  struct Key {
    std::int64_t rows = 0;
    std::size_t batch = 0;  // With `row`, where its value is.
    std::int64_t row = 0;
  };
  KeyTable table_;
  std::vector<Key> keys_;
  std::vector<std::vector<Column>> columns_;
};

std::optional<HotKey> heaviest_key(const Shuffle& shuffle, int reducer) {
  const auto* map_stage = dynamic_cast<const PlanStage*>(shuffle.map_stage.get());
  const auto* write = map_stage == nullptr ? nullptr : map_stage->root()->as<ShuffleWrite>();
  if (write == nullptr || write->kind != ShuffleWrite::Kind::Hash) return std::nullopt;
  const EvalContext context;
  Evaluator evaluator(write->keys, map_stage->root()->child()->output(), context);
  KeyCounts counts;
  Int128 partition_rows = 0;
  Int128 shuffle_rows = 0;
  for (const auto& output : shuffle.outputs) shuffle_rows += output->records;
  for (const PackedRows::Range& range :
       ranges_of(shuffle, {0, static_cast<int>(shuffle.outputs.size()), reducer, reducer + 1})) {
    const Batch block = PackedRows::unpack({&range, 1});
    Evaluator::Prefix keys = evaluator.evaluate_prefix(block);
    if (keys.error) return std::nullopt;
    partition_rows += block.full_size_rows();
    counts.add(std::move(keys.values.columns), block);
  }
  std::optional<HotKey> key = counts.heaviest(write->keys);
  if (!key || Int128{key->rows} * 4 < partition_rows) return std::nullopt;  // Many keys, and none to blame.
  key->shuffle_rows = capped(shuffle_rows);
  return key;
}

}  // namespace

std::optional<HotKey> hot_key_of(const Stage& stage) {
  const auto* planned = dynamic_cast<const PlanStage*>(&stage);
  if (planned == nullptr) return std::nullopt;
  LargestPartition largest;
  for_each_node(planned->root(), [&](const PlanPtr& node) {
    const auto found = node->is<ShuffleRead>() ? oversized_partition(*node->as<ShuffleRead>()) : std::nullopt;
    if (found && found->bytes > largest.bytes) largest = *found;
  });
  return largest.shuffle == nullptr ? std::nullopt : heaviest_key(*largest.shuffle, largest.reducer);
}

}  // namespace firedrill
