#include <algorithm>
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

// The rows in the order of their reducers, in time that does not grow with reducers that have none.
struct ReducerRuns {
  ReducerRuns(const Rows& of_rows, int reducer_count) {
    const auto rows = static_cast<RowIndex>(of_rows.size());
    if (reducer_count <= 4 * rows) {
      Buckets buckets = bucket_rows(of_rows, reducer_count);
      order = std::move(buckets.rows);
      for (int reducer = 0; reducer < reducer_count; ++reducer) {
        if (buckets.starts[reducer] < buckets.starts[reducer + 1]) add(reducer, buckets.starts[reducer]);
      }
    } else {
      order = all_rows(rows);
      std::ranges::stable_sort(order, {}, [&](RowIndex row) { return of_rows[row]; });
      for (RowIndex at = 0; at < rows; ++at) {
        if (at == 0 || of_rows[order[at]] != reducers.back()) add(of_rows[order[at]], at);
      }
    }
    starts.push_back(rows);
  }

  void add(int reducer, RowIndex start) {
    reducers.push_back(reducer);
    starts.push_back(start);
  }

  Rows order;
  Rows reducers;
  Rows starts;
};

class ShuffleWriter {
 public:
  ShuffleWriter(int reducers, const TaskScope& scope) : scope_(scope), reducers_(reducers) {}

  void add(Batch batch, const Rows& reducers) {
    std::vector<std::int64_t> sizes = unsafe_row_sizes(batch);
    for (std::int64_t& size : sizes) size += kRowLengthPrefix;
    for (std::int64_t row = 0; is_scaled(batch) && row < batch.rows; ++row)
      sizes[row] = mul_div(sizes[row], batch.weights.at(row), 1);
    const Int128 bytes = std::reduce(sizes.begin(), sizes.end(), Int128{0}, std::plus<Int128>{});
    const std::int64_t records = batch.full_size_rows();
    records_ += records;
    bytes_ += bytes;
    scope_.profile().compute(work::Operation::Serialize, records, Bytes{capped(bytes)});
    pending_sizes_.append_range(sizes);
    pending_reducers_.append_range(reducers);
    pending_.push_back(std::move(batch));
    if (std::ssize(pending_reducers_) >= kChunkRows) close_chunk();
  }

  std::shared_ptr<const MapOutput> finish() {
    close_chunk();
    auto output = std::make_shared<MapOutput>();
    const Int128 excess = bytes_ / kLargestFullSize + 1;
    output->blocks.reserve(serialized_.size());
    for (const auto& [reducer, bytes] : serialized_)
      output->blocks.push_back(
          {reducer, Bytes{capped(excess == 1 ? bytes : std::max<Int128>(1, bytes / excess))}});
    output->reducers = reducers_;
    output->records = capped(records_);
    output->data_size = Bytes{capped(bytes_ - records_ * kRowLengthPrefix)};
    const Conf& conf = scope_.conf();
    if (conf.flag("spark.shuffle.compress")) compress_block_sizes(*rows_, output->blocks);
    output->rows = std::move(rows_);

    const Bytes written = total_bytes(output->blocks);
    if (reducers_ > conf.integer("spark.shuffle.sort.bypassMergeThreshold")) {
      scope_.log(work::HoldRows{work::HoldRows::Holder::ShuffleWriter, output->records, output->data_size,
                                written, true});
    }
    scope_.log(work::WriteShuffle{written, output->records});
    return output;
  }

 private:
  struct SerializedBlock {
    int reducer;
    Int128 bytes;
  };

  void close_chunk() {
    if (pending_.empty()) return;
    ReducerRuns runs(pending_reducers_, reducers_);
    add_sizes(runs);
    rows_->add({PackedRows(pending_, runs.order), std::move(runs.reducers), std::move(runs.starts)});
    pending_.clear();
    pending_sizes_.clear();
    pending_reducers_.clear();
  }

  void add_sizes(const ReducerRuns& runs) {
    std::vector<SerializedBlock> merged;
    auto earlier = serialized_.begin();
    for (std::size_t run = 0; run < runs.reducers.size(); ++run) {
      SerializedBlock block{runs.reducers[run], 0};
      for (RowIndex at = runs.starts[run]; at < runs.starts[run + 1]; ++at)
        block.bytes += pending_sizes_[runs.order[at]];
      for (; earlier != serialized_.end() && earlier->reducer <= block.reducer; ++earlier)
        earlier->reducer == block.reducer ? void(block.bytes += earlier->bytes) : merged.push_back(*earlier);
      merged.push_back(block);
    }
    merged.insert(merged.end(), earlier, serialized_.end());
    serialized_ = std::move(merged);
  }

  TaskScope scope_;
  int reducers_;
  std::vector<SerializedBlock> serialized_;  // In the order of their reducers.
  Int128 bytes_ = 0;
  Int128 records_ = 0;
  std::vector<Batch> pending_;
  std::vector<std::int64_t> pending_sizes_;  // At full size.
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
