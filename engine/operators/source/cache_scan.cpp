#include "engine/operators/operators.hpp"
#include "engine/operators/source/cached_size.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

std::int64_t cached_rows(const CacheBlock& block) {
  Int128 rows = 0;
  for (const Batch& batch : block.rows) rows += batch.full_size_rows();
  return capped(rows);
}

class CacheReader final : public Operator {
 public:
  CacheReader(const CacheScan& scan, const PlanPtr& plan, const TaskScope& scope)
      : scan_(scan),
        plan_(plan),
        scope_(scope),
        batch_rows_(scope.conf().integer("spark.sql.inMemoryColumnarStorage.batchSize")) {}

  std::optional<Batch> next() override {
    if (!block_) block_ = scan_.blocks[scope_.partition()] ? read_block() : build_block();
    if (next_ == block_->rows.size()) return std::nullopt;
    const Batch& stored = block_->rows[next_++];
    Batch batch = stored.with_columns({});
    for (const std::size_t field : scan_.fields) batch.columns.push_back(stored.columns[field]);
    scope_.profile().compute(work::Operation::DecodeColumnar,
                             batch.full_size_rows() * std::ssize(scan_.fields));
    return batch;
  }

 private:
  std::shared_ptr<const CacheBlock> read_block() {
    const std::shared_ptr<const CacheBlock>& block = scan_.blocks[scope_.partition()];
    const std::int64_t batches = (cached_rows(*block) + batch_rows_ - 1) / batch_rows_;
    scope_.log(work::ReadCache{block->id, block->bytes, batches, block->made_by});
    return block;
  }

  std::shared_ptr<const CacheBlock> build_block() {
    WorkProfile& profile = scope_.profile();
    const std::ptrdiff_t first_step = std::ssize(profile.steps);
    auto block = std::make_shared<CacheBlock>(work::CacheBlockId{scan_.cache, scope_.partition()});
    const OperatorPtr input = open_operator(plan_->child(), scope_);
    while (std::optional<Batch> batch = input->next()) block->rows.push_back(std::move(*batch));
    block->bytes = cached_size(block->rows, batch_rows_);
    profile.compute(work::Operation::EncodeColumnar,
                    cached_rows(*block) * std::ssize(plan_->child()->output()), block->bytes);
    scope_.log(work::WriteCache{block->id, block->bytes, scan_.use_memory, scan_.use_disk});
    block->made_by =
        std::make_shared<WorkProfile>(std::vector(profile.steps.begin() + first_step, profile.steps.end()));
    scope_.task().result.blocks.push_back(block);
    return block;
  }

  const CacheScan& scan_;
  PlanPtr plan_;
  TaskScope scope_;
  std::int64_t batch_rows_;
  std::shared_ptr<const CacheBlock> block_;
  std::size_t next_ = 0;
};

}  // namespace

OperatorPtr open_node(const CacheScan& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<CacheReader>(node, plan, scope);
}

}  // namespace firedrill
