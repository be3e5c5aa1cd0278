#pragma once

#include <vector>

#include "engine/execution/plan_stage.hpp"
#include "engine/execution/query.hpp"

// The jobs that run a query's last stage.
namespace firedrill {

Batch collect_rows(Query& query);
Batch take_rows(Query& query, std::int64_t count);  // At least the first `count`, if there are so many.
Batch take_rows(QueryScope& scope, const StagePlan& plan, std::int64_t count);
std::vector<Batch> collect_each_partition(Query& query);
void write_rows(Query& query, WriteJob& job);  // The query's root is that job's WriteFiles.

}  // namespace firedrill
