#pragma once

#include <string>

#include "engine/plan/plan.hpp"

namespace firedrill {

// Spark empties the target of an overwrite before it runs the stages that AQE has not run, so a scan of that
// path finds its files gone. This fails as that scan would, but while the files are still there.
// `lowered` has its scans' tasks. An empty path holds nothing.
void fail_if_input_is_within(const PlanPtr& lowered, const std::string& overwritten);

}  // namespace firedrill
