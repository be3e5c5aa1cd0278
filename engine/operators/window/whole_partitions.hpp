#pragma once

#include "engine/operators/window/window_input.hpp"

namespace firedrill {

// Cuts a task's sorted rows between window partitions, into pieces that fit the processor's cache. Scaled
// rows stay in one piece, because each partition's full size is estimated from all of them.
class WholePartitions {
 public:
  WholePartitions(const PlanPtr& sorted, const Exprs& partition_by, const Exprs& order_by,
                  const TaskScope& scope);

  std::optional<WindowInput> next();

 private:
  Exprs columns_;
  const Exprs& partition_by_;
  const Exprs& order_by_;
  TaskScope scope_;
  OperatorPtr input_;  // Until it ends.
  Evaluator keys_;
  std::vector<Batch> held_;
};

}  // namespace firedrill
