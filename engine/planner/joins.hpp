#pragma once

#include "engine/base/conf.hpp"
#include "engine/planner/physical_plan.hpp"
#include "engine/planner/statistics.hpp"

namespace firedrill {

inline bool is_inner(JoinType type) { return type == JoinType::Inner || type == JoinType::Cross; }

// Whether rows of the build side can come out without a match, or instead of their matches.
inline bool keeps_build_side(const JoinRows& join) {
  if (is_inner(join.type)) return false;
  return join.type == JoinType::FullOuter || join.build_left != (join.type == JoinType::RightOuter);
}

// A join's condition, as pairs of equal keys and the rest.
struct JoinKeys {
  Exprs left;
  Exprs right;
  ExprPtr residual;
  bool null_aware = false;  // NOT IN on one column.
};
JoinKeys join_keys(const PlanPtr& join);

// Mirrors Spark's JoinSelection and, for sides that AQE has measured, DynamicJoinSelection.
JoinRows select_join(const PlanPtr& join, Estimator& estimator, const Conf& conf);

// Makes all NaNs one key, and -0.0 the key 0.0.
ExprPtr normalized_key(const ExprPtr& key);

}  // namespace firedrill
