#include "engine/operators/operators.hpp"
#include "engine/operators/shuffle/map_rows.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

class ShuffleReader final : public Operator {
 public:
  // As in Spark, the fetch starts now, whether or not a row is ever pulled.
  ShuffleReader(const ShuffleRead& read, const TaskScope& scope)
      : scope_(scope),
        step_(scope.profile().steps.size()),
        ranges_(ranges_of(*read.shuffle, read.slices[scope.partition()])) {
    scope.log(work::FetchShuffle{read.shuffle, read.slices[scope.partition()]});
  }

  std::optional<Batch> next() override {
    std::size_t end = next_;
    for (std::int64_t rows = 0; end < ranges_.size() && rows < kBatchRows; ++end)
      rows += ranges_[end].end - ranges_[end].begin;
    if (end == next_) scope_.task().drained_a_shuffle = true;
    return read_until(end);
  }

  std::optional<Batch> rest() override {
    scope_.task().drained_a_shuffle = true;
    return read_until(ranges_.size());
  }

 private:
  std::optional<Batch> read_until(std::size_t end) {
    if (end == next_) return std::nullopt;
    Batch batch = PackedRows::unpack(std::span(ranges_).subspan(next_, end - next_));
    next_ = end;
    const std::int64_t records = batch.full_size_rows();
    auto& fetch = std::get<work::FetchShuffle>(scope_.profile().steps[step_]);
    fetch.records = capped(Int128{fetch.records} + records);
    scope_.profile().compute(work::Operation::Deserialize, records, unsafe_row_bytes(batch));
    return batch;
  }

  TaskScope scope_;
  std::size_t step_;
  std::vector<PackedRows::Range> ranges_;
  std::size_t next_ = 0;
};

}  // namespace

OperatorPtr open_node(const ShuffleRead& node, const PlanPtr& /*plan*/, const TaskScope& scope) {
  return std::make_unique<ShuffleReader>(node, scope);
}

}  // namespace firedrill
