#pragma once

#include "engine/expr/python_function.hpp"
#include "engine/operators/operator.hpp"

namespace firedrill {

std::int64_t arrow_batch_rows(const Conf& conf);  // The most that a pandas UDF gets at once.

// Calls one Python function for one task, and logs all calls as one step.
class PythonCaller {
 public:
  PythonCaller(std::shared_ptr<const PythonFunction> function, const Exprs& arguments,
               const TaskScope& scope);

  // The input stands for `calls` calls at full size.
  PythonWorker::Reply call(const Batch& input, std::int64_t calls);

 private:
  std::shared_ptr<const PythonFunction> function_;
  Schema schema_;
  TaskScope scope_;
  std::unique_ptr<PythonWorker> worker_;
  std::size_t step_ = 0;
};

}  // namespace firedrill
