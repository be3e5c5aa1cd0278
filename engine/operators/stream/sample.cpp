#include "engine/base/spark_random.hpp"
#include "engine/operators/operators.hpp"
#include "engine/operators/stream/poisson.hpp"

namespace firedrill {
namespace {

class Sampler final : public Operator {
 public:
  Sampler(const Sample& sample, const PlanPtr& plan, const TaskScope& scope)
      : sample_(sample),
        input_(open_operator(plan->child(), scope)),
        profile_(scope.profile()),
        random_(sample.seed + scope.partition()) {
    if (!sample.with_replacement) return;
    const double mean = sample.upper - sample.lower;
    if (mean >= PoissonDraws::kLargestMean)
      not_supported("sampling with replacement at a fraction of 40 or more");
    poisson_.emplace(mean, sample.seed, scope.partition());
  }

  std::optional<Batch> next() override {
    while (const std::optional<Batch> batch = input_->next()) {
      profile_.compute(work::Operation::Evaluate, batch->full_size_rows());
      Rows rows;
      for (RowIndex row = 0; row < batch->rows; ++row) {
        for (int copies = next_copies(); copies > 0; --copies) rows.push_back(row);
      }
      if (!rows.empty()) return take(*batch, rows);
    }
    return std::nullopt;
  }

 private:
  int next_copies() {
    if (poisson_) return poisson_->next();
    const double draw = random_.next_double();
    return draw >= sample_.lower && draw < sample_.upper ? 1 : 0;
  }

  const Sample& sample_;
  OperatorPtr input_;
  WorkProfile& profile_;
  XorShiftRandom random_;
  std::optional<PoissonDraws> poisson_;
};

}  // namespace

OperatorPtr open_node(const Sample& node, const PlanPtr& plan, const TaskScope& scope) {
  return std::make_unique<Sampler>(node, plan, scope);
}

}  // namespace firedrill
