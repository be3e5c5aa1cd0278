#include "engine/operators/operators.hpp"
#include "engine/rows/full_size.hpp"
#include "engine/rows/leading_words.hpp"
#include "engine/rows/sort_rows.hpp"

namespace firedrill {
namespace {

// Keeps the best rows so far, and lets in only rows that beat the worst of them.
class TopRows final : public BlockingOperator {
 public:
  TopRows(const TopK& top, const PlanPtr& plan, const TaskScope& scope)
      : top_(top),
        width_(std::ssize(plan->output())),
        input_(plan->child(), top.keys, scope),
        scope_(scope) {}

 private:
  std::optional<Batch> compute() override {
    if (top_.count == 0) return std::nullopt;
    std::int64_t full_size = 0;
    while (auto item = input_.next()) {
      full_size = capped(Int128{full_size} + item->rows.full_size_rows());
      scope_.profile().compute(work::Operation::Aggregate, item->rows.full_size_rows());
      const Rows better = contenders(item->values, item->rows.rows);
      item->rows.columns.append_range(item->values);
      if (std::optional<Batch> kept = keep_rows(item->rows, better)) held_.push_back(std::move(*kept));
      held_rows_ += std::ssize(better);
      if (held_rows_ / 2 >= top_.count) prune();
    }
    if (held_.empty()) return std::nullopt;
    prune();
    Batch best = std::move(held_[0]);
    best.columns.resize(width_);
    if (is_scaled(best)) best.weights = share_weight(best.rows, std::min(top_.count, full_size));
    scope_.log(work::HoldObjects{unsafe_row_bytes(best)});
    return best;
  }

  [[nodiscard]] Rows contenders(const std::vector<Column>& keys, std::int64_t rows) const {
    if (!worst_) return all_rows(rows);
    // The first key's leading word alone rules out most rows.
    const std::vector<std::int64_t> words = leading_words(keys[0], worst_->keys[0]);
    const std::int64_t bar = leading_words(worst_->columns[0], worst_->keys[0])[0];
    Rows better;
    for (RowIndex row = 0; row < rows; ++row) {
      if (words[row] <= bar && worst_->compare(0, keys, row) > 0) better.push_back(row);
    }
    return better;
  }

  void prune() {
    const Batch all = concat(held_);
    RowOrder order = RowOrder::of({all.columns.begin() + width_, all.columns.end()}, top_.keys);
    Rows best = sort_rows(order, all_rows(all.rows));
    held_rows_ = std::min(all.rows, top_.count);
    best.resize(held_rows_);
    held_ = {take(all, best)};
    order.columns = take_columns(order.columns, {best.back()});
    worst_ = std::move(order);
  }

  const TopK& top_;
  std::ptrdiff_t width_;
  EvaluatedInput input_;
  TaskScope scope_;
  std::vector<Batch> held_;  // Each row is followed by its keys.
  std::int64_t held_rows_ = 0;
  std::optional<RowOrder> worst_;
};

}  // namespace

OperatorPtr open_node(const TopK& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<TopRows>(node, plan, scope);
}

}  // namespace firedrill
