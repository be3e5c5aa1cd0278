// The leaves that are neither shuffle nor cache.
#include <ranges>

#include "engine/column/builder.hpp"
#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

void take_back_records(WorkProfile& profile, std::int64_t records) {
  for (work::Step& step : std::views::reverse(profile.steps)) {
    if (auto* read = std::get_if<work::ReadInput>(&step)) {
      const std::int64_t taken = std::min(records, read->records);
      read->records -= taken;
      records -= taken;
    }
  }
}

class RangeScan final : public Operator {
 public:
  RangeScan(const Range& range, const TaskScope& scope) : range_(range), profile_(scope.profile()) {
    std::tie(next_, end_) = even_slice(range.rows(), range.slices.value_or(1), scope.partition());
  }

  std::optional<Batch> next() override {
    const std::int64_t count = std::min(kBatchRows, end_ - next_);
    if (count == 0) return std::nullopt;
    Batch batch{.rows = count};
    if (!range_.columns.empty()) {
      const std::int64_t step = range_.step;
      const std::int64_t first = range_.start + next_ * step;
      batch.columns.push_back(generate_column<std::int64_t>(
          TypeKind::Long, count, [=](std::int64_t row) { return first + row * step; }));
    }
    next_ += count;
    last_rows_ = count;
    profile_.read({}, count);
    profile_.compute(work::Operation::Generate, count);
    return batch;
  }

  void stop_after(std::int64_t rows) override { take_back_records(profile_, last_rows_ - rows); }

 private:
  const Range& range_;
  WorkProfile& profile_;
  std::int64_t last_rows_ = 0;
  std::int64_t next_ = 0;
  std::int64_t end_ = 0;
};

// Rows that came with the task.
class GivenRows final : public BlockingOperator {
 public:
  GivenRows(Batch rows, const TaskScope& scope) : rows_(std::move(rows)), profile_(scope.profile()) {}

 private:
  std::optional<Batch> compute() override {
    profile_.compute(work::Operation::Generate, rows_.full_size_rows());
    return rows_;
  }

  Batch rows_;
  WorkProfile& profile_;
};

class SplitScan final : public Operator {
 public:
  SplitScan(const FileScan& scan, const TaskScope& scope, std::optional<std::int64_t> limit)
      : request_{.table = scan.table, .columns = scan.columns, .filters = scan.data_filters, .limit = limit},
        rows_(read_splits(request_, (*scan.tasks)[scope.partition()], *scope.task().setting.files,
                          scope.conf(), scope.profile(), scope.context())),
        profile_(scope.profile()) {}

  std::optional<Batch> next() override {
    std::optional<Batch> batch = rows_->next();
    if (batch) last_ = batch->with_columns({});
    return batch;
  }

  // Spark reads Parquet a whole batch at a time.
  void stop_after(std::int64_t rows) override {
    if (request_.table->format != "parquet")
      take_back_records(profile_, last_.slice(rows, last_.rows - rows).full_size_rows());
  }

 private:
  ScanRequest request_;
  StreamPtr rows_;
  WorkProfile& profile_;
  Batch last_;
};

}  // namespace

OperatorPtr open_node(const Range& node, const PlanPtr& /*plan*/, const TaskScope& scope) {
  return std::make_unique<RangeScan>(node, scope);
}

OperatorPtr open_node(const LocalScan& node, const PlanPtr& /*plan*/, const TaskScope& scope) {
  const auto [begin, end] = even_slice(node.rows.rows, node.slices, scope.partition());
  return std::make_unique<GivenRows>(node.rows.slice(begin, end - begin), scope);
}

OperatorPtr open_node(const ExistingRows& node, const PlanPtr& /*plan*/, const TaskScope& scope) {
  return std::make_unique<GivenRows>((*node.partitions)[scope.partition()], scope);
}

OperatorPtr open_node(const FileScan& node, const PlanPtr& /*plan*/, const TaskScope& scope) {
  return open_file_scan(node, scope, std::nullopt);
}

OperatorPtr open_file_scan(const FileScan& node, const TaskScope& scope, std::optional<std::int64_t> limit) {
  return std::make_unique<SplitScan>(node, scope, limit);
}

}  // namespace firedrill
