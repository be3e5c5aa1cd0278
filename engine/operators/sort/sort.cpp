#include <algorithm>

#include "engine/operators/operators.hpp"
#include "engine/rows/compression.hpp"
#include "engine/rows/sort_rows.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {
namespace {

// Spark's radix sort keeps NULLs at the front of its array: as each arrives, the first row that is not NULL
// moves to the end. That shows in the order of ties.
Rows radix_input_order(const Column& key) {
  Rows rows = all_rows(key.size());
  std::size_t nulls = 0;
  for (RowIndex row = 0; key.may_have_nulls() && row < key.size(); ++row) {
    if (key.is_null(row)) std::swap(rows[nulls++], rows[row]);
  }
  return rows;
}

// Rows move only as they are handed on, so that no second copy of all is needed.
class Sorter final : public Operator {
 public:
  Sorter(const Sort& sort, const PlanPtr& plan, const TaskScope& scope)
      : sort_(sort), plan_(plan), input_(open_operator(plan->child(), scope)), scope_(scope) {}

  std::optional<Batch> next() override { return hand_on(kBatchRows); }
  std::optional<Batch> rest() override { return hand_on(INT64_MAX); }

 private:
  void sort() {
    const bool radix = sort_.keys.size() == 1 && fits_word(sort_.keys[0]->type);
    rows_ = std::exchange(input_, nullptr)->rest().value_or(Batch{});
    if (rows_.rows == 0) return scope_.hold(work::HoldRows::Holder::Sort, {}, radix);
    const RowOrder order =
        RowOrder::of(Expressions(sort_.keys, plan_->output(), scope_).of(rows_), sort_.keys);
    order_ = sort_rows(order, radix ? radix_input_order(order.columns[0]) : all_rows(rows_.rows));
    is_in_order_ = std::ranges::is_sorted(order_);
    const Batch first =
        sorted(0, std::min(rows_.rows, most_rows_in(kEstimateSampleBytes, rows_.columns.size())));
    scope_.hold(work::HoldRows::Holder::Sort, rows_, radix, &first);
    scope_.profile().compute(work::Operation::Sort, rows_.full_size_rows());
  }

  [[nodiscard]] Batch sorted(std::int64_t first, std::int64_t count) const {
    return is_in_order_ ? rows_.slice(first, count) : take(rows_, std::span(order_).subspan(first, count));
  }

  std::optional<Batch> hand_on(std::int64_t most) {
    if (input_) sort();
    const std::int64_t count = std::min(most, rows_.rows - handed_on_);
    if (count <= 0) return std::nullopt;
    Batch part = sorted(handed_on_, count);
    handed_on_ += count;
    if (handed_on_ == rows_.rows) {
      rows_ = {};
      order_ = Rows();
    }
    return part;
  }

  const Sort& sort_;
  PlanPtr plan_;
  OperatorPtr input_;  // Until it has been read.
  TaskScope scope_;
  Batch rows_;
  Rows order_;
  bool is_in_order_ = false;
  std::int64_t handed_on_ = 0;
};

}  // namespace

OperatorPtr open_node(const Sort& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<Sorter>(node, plan, scope);
}

}  // namespace firedrill
