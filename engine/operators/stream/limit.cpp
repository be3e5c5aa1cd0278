#include <algorithm>

#include "engine/operators/operators.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

// At full size the limit would have been met after this fraction of the rows that were read for it, unless
// an operator on the way needed all of its input.
void shrink_streamed_work(WorkProfile& profile, std::int64_t numerator, std::int64_t denominator) {
  const auto needs_all_input = [](const work::Step& step) {
    return std::holds_alternative<work::HoldRows>(step) || std::holds_alternative<work::WriteCache>(step) ||
           std::holds_alternative<work::HoldObjects>(step);
  };
  if (std::ranges::any_of(profile.steps, needs_all_input)) return;
  const auto shrink = [&](std::int64_t& rows, Bytes& bytes) {
    rows = mul_div(rows, numerator, denominator);
    bytes = bytes.scaled(numerator, denominator);
  };
  for (work::Step& step : profile.steps) {
    if (auto* read = std::get_if<work::ReadInput>(&step)) shrink(read->records, read->bytes);
    if (auto* compute = std::get_if<work::Compute>(&step)) shrink(compute->rows, compute->bytes);
  }
}

class RowLimit final : public Operator {
 public:
  RowLimit(const Limit& limit, OperatorPtr input, const TaskScope& scope)
      : input_(std::move(input)),
        profile_(scope.profile()),
        to_skip_(limit.offset),
        wanted_(limit.count.value_or(INT64_MAX)) {}

  std::optional<Batch> next() override {
    const std::int64_t room = wanted_;
    std::optional<Batch> batch = next_within_limit();
    if (!batch || !is_scaled(*batch) || room > kLargestFullSize) return batch;

    // Scaled rows together stand for no more than the limit, so we must know how many there are.
    std::vector<Batch> batches{std::move(*batch)};
    while (std::optional<Batch> more = next_within_limit()) batches.push_back(std::move(*more));
    Batch all = concat(batches);
    const std::int64_t full_size = all.full_size_rows();
    if (full_size > room) {
      all.weights = share_weight(all.rows, room);
      shrink_streamed_work(profile_, room, full_size);
    }
    return all;
  }

 private:
  std::optional<Batch> next_within_limit() {
    while (wanted_ > 0) {
      const std::optional<Batch> batch = input_->next();
      if (!batch) break;
      const std::int64_t skipped = std::min(to_skip_, batch->rows);
      const std::int64_t kept = std::min(wanted_, batch->rows - skipped);
      to_skip_ -= skipped;
      wanted_ -= kept;
      if (wanted_ == 0) input_->stop_after(skipped + kept);
      if (kept > 0) return batch->slice(skipped, kept);
    }
    wanted_ = 0;
    return std::nullopt;
  }

  OperatorPtr input_;
  WorkProfile& profile_;
  std::int64_t to_skip_;
  std::int64_t wanted_;
};

// Tells a file scan below nothing but projections how many rows are wanted.
OperatorPtr open_limited(const PlanPtr& plan, std::int64_t rows, const TaskScope& scope) {
  if (const auto* scan = plan->as<FileScan>()) return open_file_scan(*scan, scope, rows);
  if (plan->is<Project>()) return project_rows(open_limited(plan->child(), rows, scope), plan, scope);
  return open_operator(plan, scope);
}

}  // namespace

OperatorPtr open_node(const Limit& node, const PlanPtr& plan, const TaskScope& scope) {
  OperatorPtr input = node.count ? open_limited(plan->child(), *node.count + node.offset, scope)
                                 : open_operator(plan->child(), scope);
  return std::make_unique<RowLimit>(node, std::move(input), scope);
}

}  // namespace firedrill
