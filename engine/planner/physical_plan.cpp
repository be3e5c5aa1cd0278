#include "engine/planner/physical_plan.hpp"

namespace firedrill {
namespace {

void find_nodes_into(const PhysicalPtr& plan, const std::function<bool(const PhysicalPlan&)>& test,
                     PhysicalPlans& found) {
  if (test(*plan)) found.push_back(plan);
  for (const PhysicalPtr& child : plan->children) find_nodes_into(child, test, found);
}

}  // namespace

Plans nodes_of(const PhysicalPlans& plans) {
  Plans nodes;
  for (const PhysicalPtr& plan : plans) nodes.push_back(plan->node);
  return nodes;
}

PhysicalPtr with_logical(const PhysicalPtr& plan, PlanPtr logical) {
  auto copy = std::make_shared<PhysicalPlan>(*plan);
  copy->logical = std::move(logical);
  return copy;
}

PhysicalPtr with_children(const PhysicalPtr& plan, PhysicalPlans children) {
  if (children == plan->children) return plan;
  PlanPtr node = with_children(plan->node, nodes_of(children));
  return with_layout(std::move(node), std::move(children), plan->logical);
}

PhysicalPtr map_children(const PhysicalPtr& plan, const PhysicalRewrite& rewrite) {
  PhysicalPlans children;
  for (const PhysicalPtr& child : plan->children) children.push_back(rewrite(child));
  return with_children(plan, std::move(children));
}

PhysicalPtr rewrite_up(const PhysicalPtr& plan, const PhysicalRewrite& rewrite) {
  return rewrite(map_children(plan, [&](const PhysicalPtr& child) { return rewrite_up(child, rewrite); }));
}

PhysicalPlans find_nodes(const PhysicalPtr& plan, const std::function<bool(const PhysicalPlan&)>& test) {
  PhysicalPlans found;
  find_nodes_into(plan, test, found);
  return found;
}

}  // namespace firedrill
