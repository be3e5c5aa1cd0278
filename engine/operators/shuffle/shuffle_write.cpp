#include <numeric>

#include "engine/operators/operators.hpp"
#include "engine/operators/shuffle/block_sizes.hpp"
#include "engine/operators/shuffle/partitioner.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {
namespace {

// Few enough to reorder within the processor's cache, and enough for long runs for each reducer.
constexpr std::int64_t kChunkRows = 65536;

class ShuffleWriter {
 public:
  ShuffleWriter(int reducers, const TaskScope& scope) : scope_(scope), serialized_(reducers) {}

  void add(Batch batch, const Rows& reducers) {
    const std::vector<std::int64_t> sizes = unsafe_row_sizes(batch);
    Int128 bytes = 0;
    for (std::int64_t row = 0; row < batch.rows; ++row) {
      const Int128 row_bytes = Int128{sizes[row] + kRowLengthPrefix} * batch.weights.at(row);
      serialized_[reducers[row]] += row_bytes;
      bytes += row_bytes;
    }
    const std::int64_t records = batch.full_size_rows();
    records_ += records;
    scope_.profile().compute(work::Operation::Serialize, records, Bytes{capped(bytes)});
    pending_reducers_.append_range(reducers);
    pending_.push_back(std::move(batch));
    if (std::ssize(pending_reducers_) >= kChunkRows) close_chunk();
  }

  std::shared_ptr<const MapOutput> finish() {
    close_chunk();
    auto output = std::make_shared<MapOutput>();
    const Int128 total = std::reduce(serialized_.begin(), serialized_.end());
    const Int128 excess = total / kLargestFullSize + 1;
    std::vector<Bytes> sizes;
    for (const Int128 bytes : serialized_) sizes.emplace_back(capped(excess == 1 ? bytes : bytes / excess));
    output->records = capped(records_);
    output->data_size = Bytes{capped(total - records_ * kRowLengthPrefix)};
    const Conf& conf = scope_.conf();
    if (conf.flag("spark.shuffle.compress")) sizes = compressed_block_sizes(*rows_, sizes);
    output->reducers = static_cast<int>(sizes.size());
    for (int reducer = 0; reducer < output->reducers; ++reducer) {
      if (sizes[reducer] > Bytes{}) output->blocks.push_back({reducer, sizes[reducer]});
    }
    output->rows = std::move(rows_);

    const Bytes written = std::reduce(sizes.begin(), sizes.end());
    if (std::ssize(serialized_) > conf.integer("spark.shuffle.sort.bypassMergeThreshold")) {
      scope_.log(work::HoldRows{work::HoldRows::Holder::ShuffleWriter, output->records, output->data_size,
                                written, true});
    }
    scope_.log(work::WriteShuffle{written, output->records});
    return output;
  }

 private:
  void close_chunk() {
    if (pending_.empty()) return;
    Buckets buckets = bucket_rows(pending_reducers_, static_cast<RowIndex>(serialized_.size()));
    Batch rows = concat(pending_);
    if (serialized_.size() > 1) rows = take(rows, buckets.rows);
    rows_->add({std::move(rows), std::move(buckets.starts)});
    pending_.clear();
    pending_reducers_.clear();
  }

  TaskScope scope_;
  std::vector<Int128> serialized_;  // For each reducer.
  Int128 records_ = 0;
  std::vector<Batch> pending_;
  Rows pending_reducers_;
  std::shared_ptr<MapRows> rows_ = std::make_shared<MapRows>();
};

}  // namespace

std::shared_ptr<const MapOutput> write_shuffle(const ShuffleWrite& node, const PlanPtr& plan,
                                               const TaskScope& scope) {
  OperatorPtr rows = open_operator(plan->child(), scope);
  if (node.kind == ShuffleWrite::Kind::RoundRobin && node.partitions > 1 &&
      scope.conf().flag("spark.sql.execution.sortBeforeRepartition")) {
    rows = sort_for_round_robin(std::move(rows), scope);
  }
  EvaluatedInput input(std::move(rows), Expressions(node.keys, plan->child()->output(), scope));
  Partitioner partitioner(node, scope.partition());
  ShuffleWriter writer(node.partitions, scope);
  while (auto item = input.next()) {
    const Rows reducers = partitioner.reducers_of(item->values, item->rows.rows);
    writer.add(std::move(item->rows), reducers);
  }
  return writer.finish();
}

}  // namespace firedrill
