#pragma once

#include <string>

#include "engine/plan/plan.hpp"

namespace firedrill {

// Equal for two exchanges of which one can stand for the other, whatever the order of their filters' terms.
std::string reuse_key(const PlanPtr& exchange);

}  // namespace firedrill
