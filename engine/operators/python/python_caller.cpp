#include "engine/operators/python/python_caller.hpp"

#include <fmt/format.h>

#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

constexpr std::int64_t kPickledBatchRows = 100;

}  // namespace

std::int64_t arrow_batch_rows(const Conf& conf) {
  const std::int64_t rows = conf.integer("spark.sql.execution.arrow.maxRecordsPerBatch");
  return rows > 0 ? rows : INT32_MAX;
}

PythonCaller::PythonCaller(std::shared_ptr<const PythonFunction> function, const Exprs& arguments,
                           const TaskScope& scope)
    : function_(std::move(function)), scope_(scope) {
  const bool is_scalar =
      function_->kind == PythonFunction::Kind::Row || function_->kind == PythonFunction::Kind::PandasScalar;
  for (const ExprPtr& argument : arguments) {
    const bool is_named = !is_scalar && (argument->is<Attribute>() || argument->is<Alias>());
    schema_.push_back({is_named ? name_of(argument) : fmt::format("_{}", schema_.size()), argument->type,
                       argument->nullable});
  }
}

PythonWorker::Reply PythonCaller::call(const Batch& input, std::int64_t calls) {
  using enum PythonFunction::Kind;
  const bool is_pickled = function_->kind == Row || function_->kind == PickledPartition;
  if (!worker_) {
    worker_ = function_->start(scope_.partition());
    step_ = scope_.profile().steps.size();
    scope_.log(work::RunPython{.arrow = !is_pickled});
  }
  PythonWorker::Reply reply = worker_->call(schema_, input);

  const std::int64_t rows = input.full_size_rows();
  const Bytes sent = unsafe_row_bytes(input);
  const auto add = [](Bytes& total, Bytes more) {
    total = Bytes{capped(Int128{total.count()} + more.count())};
  };
  auto& step = std::get<work::RunPython>(scope_.profile().steps[step_]);
  step.rows = capped(Int128{step.rows} + rows);
  add(step.sent, sent);
  const Bytes received = unsafe_row_bytes(reply.rows) * calls;
  add(step.received, received);
  // A group is held whole. Other rows pass through in batches.
  const bool is_grouped = function_->kind == GroupedMap || function_->kind == GroupedAggregate;
  const Bytes larger = std::max(sent, received);
  const std::int64_t batch_rows =
      std::min(step.rows, is_pickled ? kPickledBatchRows : arrow_batch_rows(scope_.conf()));
  step.largest_call =
      std::max(step.largest_call, is_grouped || rows == 0 ? larger / calls : larger.scaled(batch_rows, rows));
  step.slept +=
      Duration{std::min(mul_div(reply.slept.count(), calls, 1), INT64_MAX / 4 - step.slept.count())};
  step.printed += reply.printed;
  return reply;
}

}  // namespace firedrill
