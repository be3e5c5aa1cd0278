#include <algorithm>

#include "engine/operators/operators.hpp"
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

class Sorter final : public BlockingOperator {
 public:
  Sorter(const Sort& sort, const PlanPtr& plan, const TaskScope& scope)
      : sort_(sort), plan_(plan), input_(open_operator(plan->child(), scope)), scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    const bool radix = sort_.keys.size() == 1 && fits_word(sort_.keys[0]->type);
    std::optional<Batch> rows = input_->rest();
    if (!rows) {
      scope_.hold(work::HoldRows::Holder::Sort, {}, radix);
      return rows;
    }
    const RowOrder order =
        RowOrder::of(Expressions(sort_.keys, plan_->output(), scope_).of(*rows), sort_.keys);
    const Rows sorted = sort_rows(order, radix ? radix_input_order(order.columns[0]) : all_rows(rows->rows));
    if (!std::ranges::is_sorted(sorted)) rows = take(*rows, sorted);
    scope_.hold(work::HoldRows::Holder::Sort, *rows, radix);
    scope_.profile().compute(work::Operation::Sort, rows->full_size_rows());
    return rows;
  }

  const Sort& sort_;
  PlanPtr plan_;
  OperatorPtr input_;
  TaskScope scope_;
};

}  // namespace

OperatorPtr open_node(const Sort& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<Sorter>(node, plan, scope);
}

}  // namespace firedrill
