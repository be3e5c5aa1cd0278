#pragma once

#include <string>

#include "engine/execution/query.hpp"
#include "engine/execution/query_runner.hpp"

namespace firedrill {

// What Spark's explainString() gives for the query as it now stands.
std::string explain_text(const PlanPtr& analyzed, const Query& query, ExplainMode mode);

PlanDescription describe(const Query& query);

}  // namespace firedrill
