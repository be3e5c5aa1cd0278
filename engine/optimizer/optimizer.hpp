#pragma once

#include "engine/base/conf.hpp"
#include "engine/expr/scalar_function.hpp"
#include "engine/plan/plan.hpp"

namespace firedrill {

// Spark's logical rules. Afterwards there is no Hinted node and no OuterReference; the subqueries that
// remain are uncorrelated scalar ones, with optimised plans; scalar Python calls are in EvalPython nodes;
// and a Project right above a FileRelation (perhaps with a Filter between) says which columns are read.
// Leaves of kinds that it does not know, such as a cached plan, pass through.
PlanPtr optimize(const PlanPtr& plan, const Conf& conf, const EvalContext& context);

// One step of what a LocalRelation without rows implies for the node above it. Adaptive execution reuses it.
PlanPtr propagate_empty_relation(const PlanPtr& plan);

}  // namespace firedrill
