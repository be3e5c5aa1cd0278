#include "engine/operators/operator.hpp"

#include "engine/rows/compression.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/unsafe_row.hpp"

namespace firedrill {

std::optional<Batch> Operator::rest() {
  std::vector<Batch> batches;
  std::int64_t rows = 0;
  while (std::optional<Batch> batch = next()) {
    rows += batch->rows;
    if (rows > INT32_MAX) not_supported("more than 2 billion rows in one partition");
    batches.push_back(std::move(*batch));
  }
  return batches.empty() ? std::nullopt : std::optional(concat(batches));
}

std::optional<Batch> BlockingOperator::hand_on(std::int64_t most) {
  if (!output_) output_ = compute().value_or(Batch{});
  const std::int64_t count = std::min(most, output_->rows - handed_on_);
  if (count <= 0) return std::nullopt;
  Batch part = output_->slice(handed_on_, count);
  handed_on_ += count;
  if (handed_on_ == output_->rows) output_ = Batch{};
  return part;
}

TaskScope::TaskScope(RunningTask& task, int partition)
    : task_(&task), context_(&task.contexts.emplace_back(partition, task.setting.query_start_micros)) {}

void TaskScope::hold(work::HoldRows::Holder holder, const Batch& rows, bool radix) const {
  const std::int64_t count = capped(rows.full_size_rows());
  const Bytes bytes = unsafe_row_bytes(rows);
  log(work::HoldRows{holder, count, bytes, estimate_compressed(rows, count, bytes), radix});
}

Expressions::Expressions(const Exprs& exprs, const Exprs& input, const TaskScope& scope)
    : evaluator_(exprs, input, scope.context()), profile_(&scope.profile()) {
  for (const ExprPtr& expr : exprs) {
    for_each_node(expr, [&](const ExprPtr& node) { calls_ += node->is<Call>() ? 1 : 0; });
  }
}

Evaluator::Prefix Expressions::prefix_of(const Batch& batch) {
  Evaluator::Prefix prefix = evaluator_.evaluate_prefix(batch);
  if (calls_ > 0)
    profile_->compute(work::Operation::Evaluate, mul_div(prefix.values.full_size_rows(), calls_, 1));
  return prefix;
}

std::vector<Column> Expressions::of(const Batch& batch) {
  Evaluator::Prefix prefix = prefix_of(batch);
  if (prefix.error) throw SparkError(*prefix.error);
  return std::move(prefix.values.columns);
}

std::optional<EvaluatedInput::Item> EvaluatedInput::next() {
  if (error_) throw SparkError(*error_);
  std::optional<Batch> batch = input_->next();
  if (!batch) return std::nullopt;
  Evaluator::Prefix prefix = expressions_.prefix_of(*batch);
  if (prefix.error) {
    if (prefix.values.rows == 0) throw SparkError(*prefix.error);
    error_ = std::move(prefix.error);
    batch = batch->slice(0, prefix.values.rows);
  }
  return Item{std::move(*batch), std::move(prefix.values.columns)};
}

std::optional<Batch> keep_rows(const Batch& batch, const Rows& rows) {
  if (rows.empty()) return std::nullopt;
  return std::ssize(rows) == batch.rows ? batch : take(batch, rows);
}

std::vector<Column> take_columns(std::span<const Column> columns, const Rows& rows) {
  std::vector<Column> taken;
  taken.reserve(columns.size());
  for (const Column& column : columns) taken.push_back(take(column, rows));
  return taken;
}

}  // namespace firedrill
