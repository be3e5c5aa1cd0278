#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "engine/expr/evaluator.hpp"
#include "engine/operators/task.hpp"

// What the operators of a task are made of. Each pulls batches from its inputs, and logs in the task's
// profile the work that Spark would have done for them, at full size.
namespace firedrill {

// Marks columns that nobody will read. An operator that gathers rows may put out NULLs for them.
using Unread = std::vector<bool>;

class Operator : public BatchStream {
 public:
  // All rows that are left as one batch; none if there are none.
  virtual std::optional<Batch> rest();
  // Says that only the first `rows` rows of the last batch were needed, and no later ones. Where Spark reads
  // row by row, it would not have read the rest.
  virtual void stop_after(std::int64_t /*rows*/) {}
  virtual void leave_out(const Unread& /*columns*/) {}
};
using OperatorPtr = std::unique_ptr<Operator>;

// Computes its whole output on the first pull.
class BlockingOperator : public Operator {
 public:
  std::optional<Batch> next() final { return hand_on(kBatchRows); }
  std::optional<Batch> rest() final { return hand_on(INT64_MAX); }

 private:
  virtual std::optional<Batch> compute() = 0;
  std::optional<Batch> hand_on(std::int64_t most);

  std::optional<Batch> output_;
  std::int64_t handed_on_ = 0;
};

struct RunningTask {
  const TaskSetting& setting;
  TaskResult result;
  std::deque<EvalContext> contexts;
  bool drained_a_shuffle = false;
  RowCounts rows_out;
};

// A task, and the partition of it that an operator computes: below a union or coalesce, that is another.
class TaskScope {
 public:
  TaskScope(RunningTask& task, int partition);

  [[nodiscard]] TaskScope at(int partition) const { return {*task_, partition}; }
  [[nodiscard]] RunningTask& task() const { return *task_; }
  [[nodiscard]] EvalContext& context() const { return *context_; }
  [[nodiscard]] int partition() const { return context_->partition; }
  [[nodiscard]] const Conf& conf() const { return task_->setting.conf; }
  [[nodiscard]] WorkProfile& profile() const { return task_->result.profile; }
  void log(work::Step step) const { profile().steps.push_back(std::move(step)); }

  // Logs the step the first time, and later puts it in the place of that one.
  void log_again(std::optional<std::size_t>& place, work::Step step) const;
  // Logs that the operator keeps all these rows in execution memory. `first` are those that it
  // would spill first, if it keeps them in another order.
  void hold(work::HoldRows::Holder holder, const Batch& rows, bool radix = false,
            const Batch* first = nullptr) const;

 private:
  RunningTask* task_;
  EvalContext* context_;
};

OperatorPtr open_operator(const PlanPtr& plan, const TaskScope& scope);

// An Evaluator that logs its work.
class Expressions {
 public:
  Expressions(const Exprs& exprs, const Exprs& input, const TaskScope& scope);

  Evaluator::Prefix prefix_of(const Batch& batch);
  std::vector<Column> of(const Batch& batch);

 private:
  Evaluator evaluator_;
  WorkProfile* profile_;
  std::int64_t calls_ = 0;
  // Each list that is computed, with each list column that it reads.
  std::vector<std::pair<std::size_t, std::size_t>> derived_lists_;
};

// An operator's input with expressions computed over it. A bad row's error comes after the rows before it.
class EvaluatedInput {
 public:
  EvaluatedInput(OperatorPtr input, Expressions expressions)
      : input_(std::move(input)), expressions_(std::move(expressions)) {}
  EvaluatedInput(const PlanPtr& input, const Exprs& exprs, const TaskScope& scope)
      : EvaluatedInput(open_operator(input, scope), Expressions(exprs, input->output(), scope)) {}

  struct Item {
    Batch rows;
    std::vector<Column> values;
  };
  std::optional<Item> next();
  void stop_after(std::int64_t rows) { input_->stop_after(rows); }

 private:
  OperatorPtr input_;
  Expressions expressions_;
  std::optional<SparkError> error_;
};

// The fraction of all keys that can reach this partition of a plan that is partitioned by those keys.
double key_share(const PlanPtr& plan, const TaskScope& scope);

// The given rows, in ascending order; none if there are none.
std::optional<Batch> keep_rows(const Batch& batch, const Rows& rows, const Unread& unread = {});
std::vector<Column> take_columns(std::span<const Column> columns, const Rows& rows,
                                 const Unread& unread = {});

}  // namespace firedrill
