#include "engine/operators/aggregate/running_function.hpp"

#include <algorithm>
#include <cmath>

#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

using Growth = AggregateFunction::Growth;

constexpr double kBoxedValueOverhead = 24;  // An object header and a reference.

bool mode_merges(GroupRows::Mode mode) {
  return mode == GroupRows::Mode::PartialMerge || mode == GroupRows::Mode::Final;
}

Exprs function_inputs(const ExprPtr& call, const GroupRows::Function& role, const Exprs& input) {
  Exprs inputs;
  if (!mode_merges(role.mode)) {
    inputs = call->children;
    if (call->as<AggregateCall>()->has_filter) inputs.pop_back();
    return inputs;
  }
  for (const ColumnId id : role.input_buffers) {
    const auto buffer = std::ranges::find(input, id, id_of);
    FD_CHECK(buffer != input.end());
    inputs.push_back(*buffer);
  }
  return inputs;
}

}  // namespace

RunningFunction::RunningFunction(const ExprPtr& call, const GroupRows::Function& role, const Exprs& input,
                                 const TaskScope& scope)
    : function_(call->as<AggregateCall>()->function),
      profile_(&scope.profile()),
      merges_(mode_merges(role.mode)),
      gives_result_(role.mode == GroupRows::Mode::Final || role.mode == GroupRows::Mode::Complete),
      inputs_(function_inputs(call, role, input), input, scope),
      accumulator_(function_->start()) {
  if (!merges_ && call->as<AggregateCall>()->has_filter)
    filter_.emplace(Exprs{call->children.back()}, input, scope);
}

void RunningFunction::resize(RowIndex groups) {
  accumulator_->resize(groups);
  if (function_->growth != Growth::None) collected_.resize(groups);
}

void RunningFunction::add(const Batch& batch, const Rows& groups) {
  if (!filter_) return accumulate(batch, groups);
  Rows rows = true_rows(filter_->of(batch)[0]);
  const std::optional<Batch> kept = keep_rows(batch, rows);
  for (RowIndex& row : rows) row = groups[row];
  if (kept) accumulate(*kept, rows);
}

void RunningFunction::accumulate(const Batch& batch, const Rows& groups) {
  const Batch values = batch.with_columns(inputs_.of(batch));
  merges_ ? accumulator_->merge(groups, values) : accumulator_->update(groups, values);
  if (function_->growth != Growth::None) count_collected(values, groups);
}

void RunningFunction::count_collected(const Batch& values, const Rows& groups) {
  const Column& value = values.columns[0];
  const std::int64_t* bulk = merges_ ? bulk_of(value) : nullptr;
  const KeySpreads spreads({&value, 1});
  const double before = collected_values_;
  for (std::int64_t row = 0; row < values.rows; ++row) {
    if (value.is_null(row)) continue;
    std::int64_t weight = values.weights.at(row);
    if (!merges_ && function_->growth == Growth::DistinctValues) weight = std::min(weight, spreads.at(row));
    const auto count = static_cast<double>(merges_ ? value.child().length(row) : 1);
    const double full_size =
        count * static_cast<double>(weight) * static_cast<double>(bulk != nullptr ? bulk[row] : 1);
    collected_[groups[row]].existing += count;
    collected_[groups[row]].full_size += full_size;
    collected_values_ += full_size;
  }
  const Bytes bytes = unsafe_row_bytes(values.with_columns({value}));
  collected_bytes_ += static_cast<double>(bytes.count());
  // Each value becomes an object of its own, also when it comes in a list.
  profile_->compute(work::Operation::Deserialize, capped(static_cast<Int128>(collected_values_ - before)),
                    bytes);
}

std::vector<Column> RunningFunction::finish(const Weights& weights) {
  std::vector<Column> columns =
      gives_result_ ? std::vector{accumulator_->results()} : accumulator_->buffers();
  accumulator_.reset();
  if (function_->growth == Growth::None || columns[0].type().fixed_width() > 0) return columns;
  std::vector<std::int64_t> bulk(collected_.size(), 1);
  for (std::int64_t group = 0; group < std::ssize(bulk); ++group) {
    const auto [existing, full_size] = collected_[group];
    if (existing == 0) continue;
    bulk[group] = std::llround(std::clamp<double>(
        full_size / existing / static_cast<double>(weights.at(group)), 1, kLargestFullSize));
  }
  return {with_bulk(columns[0], bulk)};
}

double RunningFunction::object_bytes(RowIndex group) const {
  // Repeats would make a set look far larger than it is.
  if (function_->growth != Growth::Rows || collected_values_ == 0) return 0;
  return collected_[group].full_size * (collected_bytes_ / collected_values_ + kBoxedValueOverhead);
}

}  // namespace firedrill
