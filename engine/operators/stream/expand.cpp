#include "engine/operators/operators.hpp"

namespace firedrill {
namespace {

class Expansion final : public Operator {
 public:
  Expansion(const Expand& expand, const PlanPtr& plan, const TaskScope& scope)
      : expand_(expand), input_(plan->child(), expand.projections, scope), profile_(scope.profile()) {}

  std::optional<Batch> next() override {
    const auto item = input_.next();
    if (!item) return std::nullopt;
    const std::size_t width = expand_.columns.size();
    std::vector<Batch> copies;
    for (std::size_t first = 0; first < item->values.size(); first += width) {
      Batch& copy = copies.emplace_back(item->rows.with_columns({}));
      for (std::size_t index = 0; index < width; ++index) {
        copy.columns.push_back(item->values[first + index].with_type(expand_.columns[index]->type));
      }
    }
    // All copies of a row come before the next row.
    const auto rows = static_cast<RowIndex>(item->rows.rows);
    Rows order;
    order.reserve(rows * copies.size());
    for (RowIndex row = 0; row < rows; ++row) {
      for (RowIndex copy = 0; copy < std::ssize(copies); ++copy) order.push_back(copy * rows + row);
    }
    Batch expanded = take(concat(copies), order);
    profile_.compute(work::Operation::Expand, expanded.full_size_rows());
    return expanded;
  }

 private:
  const Expand& expand_;
  EvaluatedInput input_;
  WorkProfile& profile_;
};

}  // namespace

OperatorPtr open_node(const Expand& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<Expansion>(node, plan, scope);
}

}  // namespace firedrill
