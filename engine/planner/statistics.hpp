#pragma once

#include <cstdint>
#include <optional>

#include "engine/base/conf.hpp"
#include "engine/plan/plan.hpp"

namespace firedrill {

struct Statistics {
  double bytes = 0;  // Whole, but the product of a join's sides soon outgrows any integer.
  std::optional<std::int64_t> rows;
  bool measured = false;  // By a finished stage.
};

// Spark's estimate for an optimised logical plan, without the cost-based optimizer.
Statistics estimate(const PlanPtr& plan, const Conf& conf);

}  // namespace firedrill
