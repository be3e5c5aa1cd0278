#pragma once

#include <vector>

#include "engine/expr/scalar_function.hpp"
#include "engine/planner/physical_plan.hpp"

namespace firedrill {

// The parts of `condition`, which may be null, that choose a relation's folders.
Exprs partition_filters(const FileRelation& relation, const ExprPtr& condition);

// A scan of the `needed` columns, under a Filter for what choosing folders does not settle. It has no tasks
// yet: a filter may wait for a subquery.
PhysicalPtr plan_file_scan(const FileRelation& relation, ColumnIds needed, const ExprPtr& condition);

// Indexes into the table's files. `columns` include the partition columns.
std::vector<std::size_t> select_files(const FileTable& table, const Exprs& columns, const Exprs& filters,
                                      const EvalContext& context);

}  // namespace firedrill
