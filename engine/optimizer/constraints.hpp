#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/optimizer/rules.hpp"

namespace firedrill::rules {

// Conditions, each once, in the order in which they were added.
class Conditions {
 public:
  Conditions() = default;
  explicit Conditions(const Exprs& conditions) { add(conditions); }

  void add(const Exprs& conditions);
  [[nodiscard]] bool contains(const ExprPtr& condition) const;
  [[nodiscard]] const Exprs& list() const { return list_; }

 private:
  Exprs list_;
  std::set<std::string> meanings_;
};

// `conditions`, then what they say through equalities, then the columns that cannot be NULL if they hold.
Exprs with_consequences(const Exprs& conditions);

// What is known to hold for every row of a plan. Mirrors Spark's QueryPlanConstraints.
class Constraints {
 public:
  const Exprs& of(const PlanPtr& plan);
  // Those of `conditions` that are not known to hold.
  Exprs unknown(const Exprs& conditions, const PlanPtr& plan);

 private:
  Exprs derive(const PlanPtr& plan);
  Exprs of_join(const PlanPtr& plan);
  Exprs of_union(const PlanPtr& plan);

  std::map<PlanPtr, Exprs> known_;
};

}  // namespace firedrill::rules
