#pragma once

#include "engine/expr/aggregate_function.hpp"
#include "engine/operators/operator.hpp"

namespace firedrill {

// One aggregate call of a GroupRows node, in its mode, over all groups of a task.
class RunningFunction {
 public:
  RunningFunction(const ExprPtr& call, const GroupRows::Function& role, const Exprs& input,
                  const TaskScope& scope);

  void resize(RowIndex groups);
  void add(const Batch& batch, const Rows& groups);
  // Its buffers or its result. `weights` are those of the groups.
  std::vector<Column> finish(const Weights& weights);

  [[nodiscard]] const AggregateFunction& function() const { return *function_; }
  // What a collecting function keeps on the heap for all the groups that this one stands for.
  [[nodiscard]] double object_bytes(RowIndex group) const;

 private:
  // The values that a group has collected.
  struct Collected {
    double existing = 0;
    double full_size = 0;
  };

  void accumulate(const Batch& batch, const Rows& groups);
  void count_collected(const Batch& values, const Rows& groups);

  std::shared_ptr<const AggregateFunction> function_;
  WorkProfile* profile_;
  bool merges_;
  bool gives_result_;
  Expressions inputs_;
  std::optional<Expressions> filter_;
  std::unique_ptr<Accumulator> accumulator_;
  std::vector<Collected> collected_;
  double collected_values_ = 0;
  double collected_bytes_ = 0;
};

}  // namespace firedrill
