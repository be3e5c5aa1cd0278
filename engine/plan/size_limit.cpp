#include "engine/plan/size_limit.hpp"

#include "engine/base/limits.hpp"

namespace firedrill {
namespace {

class PlanCounter {
 public:
  explicit PlanCounter(bool enters_subqueries) : enters_subqueries_(enters_subqueries) {}

  void add(const Plan& plan) {
    limits::check(++steps_, limits::kPlanSize, "steps in a query, counting each use of a DataFrame or a view",
                  "Write the rows out and read them again");
    for (const PlanPtr& child : plan.children()) add(*child);
    if (!enters_subqueries_) return;
    for (const ExprPtr& expr : plan.expressions()) add(*expr);
  }

  void add(const Expr& expr) {
    std::int64_t parts = 0;
    add(expr, parts);
  }

 private:
  void add(const Expr& expr, std::int64_t& parts) {
    limits::check(++parts, limits::kExpressionSize, "parts in an expression");
    if (const auto* subquery = expr.as<Subquery>()) add(*subquery->plan);
    for (const ExprPtr& child : expr.children) add(*child, parts);
  }

  bool enters_subqueries_;
  std::int64_t steps_ = 0;
};

}  // namespace

void limit_plan_size(const PlanPtr& plan) { PlanCounter(false).add(*plan); }
void limit_plan_size_with_subqueries(const PlanPtr& plan) { PlanCounter(true).add(*plan); }
void limit_expression_size(const ExprPtr& expr) { PlanCounter(true).add(*expr); }

}  // namespace firedrill
