#include "engine/column/builder.hpp"
#include "engine/operators/operators.hpp"
#include "engine/rows/full_size.hpp"

namespace firedrill {
namespace {

Exprs kept_then_array(const Generate& generate) {
  Exprs exprs = generate.kept;
  exprs.push_back(generate.generator->children[0]);
  return exprs;
}

class Explosion final : public Operator {
 public:
  Explosion(const Generate& generate, const PlanPtr& plan, const TaskScope& scope)
      : outer_(generate.generator->as<GeneratorCall>()->outer),
        input_(plan->child(), kept_then_array(generate), scope),
        profile_(scope.profile()) {}

  std::optional<Batch> next() override {
    Rows parents;
    Rows elements;
    while (parents.empty()) {
      if (row_ == kept_.rows && !pull()) return std::nullopt;
      for (; row_ < kept_.rows && std::ssize(parents) < kBatchRows; ++row_) {
        const std::int64_t length = arrays_.is_valid(row_) ? arrays_.length(row_) : 0;
        for (std::int64_t at = 0; at < length; ++at) elements.push_back(arrays_.begin(row_) + at);
        if (length == 0 && outer_) elements.push_back(-1);
        parents.resize(elements.size(), row_);
      }
    }
    Batch rows = take(kept_, parents);
    rows.columns.append_range(take_columns(arrays_.child().layout().children, elements));
    profile_.compute(work::Operation::Expand, rows.full_size_rows());
    return rows;
  }

 private:
  bool pull() {
    auto item = input_.next();
    if (!item) return false;
    arrays_ = item->values.back();
    item->values.pop_back();
    kept_ = item->rows.with_columns(std::move(item->values));
    if (const std::int64_t* bulk = bulk_of(arrays_)) {
      kept_.weights.per_row = generate_column<std::int64_t>(
          TypeKind::Long, kept_.rows,
          [&](std::int64_t row) { return capped(Int128{kept_.weights.at(row)} * bulk[row]); });
    }
    row_ = 0;
    return true;
  }

  bool outer_;
  EvaluatedInput input_;
  WorkProfile& profile_;
  Batch kept_;
  Column arrays_;
  RowIndex row_ = 0;
};

}  // namespace

OperatorPtr open_node(const Generate& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<Explosion>(node, plan, scope);
}

}  // namespace firedrill
