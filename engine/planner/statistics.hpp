#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "engine/base/conf.hpp"
#include "engine/plan/plan.hpp"

namespace firedrill {

struct Statistics {
  double bytes = 0;  // Whole, but the product of a join's sides soon outgrows any integer.
  std::optional<std::int64_t> rows;
  bool measured = false;  // By a finished stage.
};

// Spark's estimate for an optimised logical plan, without the cost-based optimizer.
class Estimator {
 public:
  explicit Estimator(const Conf& conf) : conf_(conf) {}

  Statistics of(const PlanPtr& plan);

 private:
  Statistics of_any(const PlanPtr& plan);
  Statistics of_started(const PlanPtr& plan);
  Statistics of_join(const PlanPtr& plan);
  Statistics of_unary(const PlanPtr& plan);

  const Conf& conf_;
  std::unordered_map<PlanPtr, Statistics> known_;  // Each join of a chain asks about all below it.
};

inline Statistics estimate(const PlanPtr& plan, const Conf& conf) { return Estimator(conf).of(plan); }

}  // namespace firedrill
