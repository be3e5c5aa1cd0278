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

void TaskScope::log_again(std::optional<std::size_t>& place, work::Step step) const {
  if (place) {
    profile().steps[*place] = std::move(step);
  } else {
    place = profile().steps.size();
    log(std::move(step));
  }
}

void TaskScope::hold(work::HoldRows::Holder holder, const Batch& rows, bool radix, const Batch* first) const {
  const std::int64_t count = capped(rows.full_size_rows());
  const Bytes bytes = unsafe_row_bytes(rows);
  log(work::HoldRows{holder, count, bytes,
                     estimate_compressed(first != nullptr ? *first : rows, count, bytes), radix});
}

Expressions::Expressions(const Exprs& exprs, const Exprs& input, const TaskScope& scope)
    : evaluator_(exprs, input, scope.context()), profile_(&scope.profile()) {
  for (const ExprPtr& expr : exprs) {
    for_each_node(expr, [&](const ExprPtr& node) { calls_ += node->is<Call>() ? 1 : 0; });
  }
  for (std::size_t result = 0; result < exprs.size(); ++result) {
    if (!exprs[result]->type.is_list() || !without_alias(exprs[result])->is<Call>()) continue;
    const ColumnIds read = references(exprs[result]);
    for (std::size_t source = 0; source < input.size(); ++source) {
      if (input[source]->type.is_list() && read.contains(id_of(input[source])))
        derived_lists_.emplace_back(result, source);
    }
  }
}

Evaluator::Prefix Expressions::prefix_of(const Batch& batch) {
  Evaluator::Prefix prefix = evaluator_.evaluate_prefix(batch);
  if (calls_ > 0)
    profile_->compute(work::Operation::Evaluate, mul_div(prefix.values.full_size_rows(), calls_, 1));
  for (const auto& [result, source] : derived_lists_) {
    prefix.values.columns[result] = with_bulk_of(prefix.values.columns[result], batch.columns[source]);
  }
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

double key_share(const PlanPtr& plan, const TaskScope& scope) {
  if (const auto* read = plan->as<ShuffleRead>()) {
    const ShuffleSlice& slice = read->slices[scope.partition()];
    return static_cast<double>(slice.reduce_end - slice.reduce_begin) / read->shuffle->reducers;
  }
  const bool keeps_partition = plan->children().size() == 1 && !plan->is<Coalesce>() &&
                               !plan->is<CacheScan>() && !plan->is<UnionRows>();
  return keeps_partition ? key_share(plan->child(), scope) : 1.0 / std::max(1, partition_count(plan));
}

std::optional<Batch> keep_rows(const Batch& batch, const Rows& rows, const Unread& unread) {
  if (rows.empty()) return std::nullopt;
  if (std::ssize(rows) == batch.rows) return batch;
  return take(batch.with_columns({}), rows).with_columns(take_columns(batch.columns, rows, unread));
}

std::vector<Column> take_columns(std::span<const Column> columns, const Rows& rows, const Unread& unread) {
  std::vector<Column> taken;
  taken.reserve(columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const bool is_read = unread.empty() || !unread[index];
    taken.push_back(is_read ? take(columns[index], rows) : Column::nulls(TypeKind::Null, std::ssize(rows)));
  }
  return taken;
}

}  // namespace firedrill
