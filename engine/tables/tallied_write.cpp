// The last look at rows before they become a lasting table's files: it counts them and checks constraints.
#include <mutex>

#include <fmt/format.h>

#include "engine/io/write/task_writer.hpp"
#include "engine/tables/transaction.hpp"

namespace firedrill::tables {
namespace {

class FatedRows final : public BatchStream {
 public:
  FatedRows(BatchStream& input, const Schema& schema) : input_(input), schema_(schema) {}

  std::optional<Batch> next() override {
    while (std::optional<Batch> batch = input_.next()) {
      const Rows kept = count(*batch);
      batch->columns.pop_back();
      if (kept.empty()) continue;
      if (std::ssize(kept) < batch->rows) batch = take(*batch, kept);
      check_not_null(*batch);
      any_written = true;
      return batch;
    }
    return std::nullopt;
  }

  Transaction::Tally tally{};
  bool any_written = false;

 private:
  Rows count(const Batch& batch) {
    Rows kept;
    const Column& fates = batch.columns.back();
    for (RowIndex row = 0; row < batch.rows; ++row) {
      const std::int32_t fate = fates.at<std::int32_t>(row);
      ++tally[fate];
      if (fate < static_cast<int>(Fate::Deleted)) kept.push_back(row);
    }
    if (tally[static_cast<std::size_t>(Fate::OutOfBounds)] > 0) {
      fail_analysis("DELTA_REPLACE_WHERE_MISMATCH",
                    "Written data does not conform to the replaceWhere condition.");
    }
    return kept;
  }

  void check_not_null(const Batch& batch) const {
    for (std::size_t at = 0; at < schema_.size(); ++at) {
      for (std::int64_t row = 0; !schema_[at].nullable && row < batch.rows; ++row) {
        if (!batch.columns[at].is_null(row)) continue;
        fail(ErrorClass::Spark, "DELTA_NOT_NULL_CONSTRAINT_VIOLATED",
             fmt::format("NOT NULL constraint violated for column: {}.", schema_[at].name));
      }
    }
  }

  BatchStream& input_;
  const Schema& schema_;
};

class TalliedWrite final : public WriteJob {
 public:
  TalliedWrite(std::shared_ptr<WriteJob> job, Schema schema, Transaction::Tally& total)
      : job_(std::move(job)), schema_(std::move(schema)), total_(total) {
    format = kLastingFormat;
    path = job_->path;
    partition_columns = job_->partition_columns;
  }

  [[nodiscard]] std::shared_ptr<const WrittenFiles> write_task(int partition, BatchStream& rows,
                                                               WorkProfile& profile) const override {
    FatedRows fated(rows, schema_);
    const std::shared_ptr<const WrittenFiles> files = job_->write_task(partition, fated, profile);
    const std::scoped_lock lock(mutex_);
    tallies_[partition] = fated.tally;  // A task that runs again counts once.
    return fated.any_written ? files : std::make_shared<WrittenFiles>();
  }

  void commit(std::span<const std::shared_ptr<const WrittenFiles>> tasks) override {
    job_->commit(tasks);
    const std::scoped_lock lock(mutex_);
    for (const auto& [partition, tally] : tallies_)
      std::ranges::transform(total_, tally, total_.begin(), std::plus());
  }

 private:
  std::shared_ptr<WriteJob> job_;
  Schema schema_;
  Transaction::Tally& total_;
  mutable std::mutex mutex_;
  mutable std::map<int, Transaction::Tally> tallies_;
};

}  // namespace

std::shared_ptr<WriteJob> tallied(std::shared_ptr<WriteJob> job, const Schema& schema,
                                  Transaction::Tally& tally) {
  return std::make_shared<TalliedWrite>(std::move(job), schema, tally);
}

}  // namespace firedrill::tables
