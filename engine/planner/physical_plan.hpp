#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/plan/physical.hpp"
#include "engine/planner/partitioning.hpp"

namespace firedrill {

struct PhysicalPlan;
using PhysicalPtr = std::shared_ptr<const PhysicalPlan>;
using PhysicalPlans = std::vector<PhysicalPtr>;

// A whole query's operators, with what is known of each one's output. Its nodes are those of
// engine/plan/physical.hpp and of nodes.hpp.
struct PhysicalPlan {
  PlanPtr node;  // Its children are the nodes of `children`.
  PhysicalPlans children;
  Partitioning partitioning;
  LayoutKeys ordering;
  // The logical node whose rows this one yields. Null for an inner step, such as a partial aggregate, and
  // for an exchange or sort that was added to meet a requirement.
  PlanPtr logical;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return node->as<Node>();
  }
  template <class Node>
  [[nodiscard]] bool is() const {
    return node->is<Node>();
  }
  [[nodiscard]] const PhysicalPtr& child(std::size_t index = 0) const { return children[index]; }
  [[nodiscard]] const Exprs& output() const { return node->output(); }
};

Plans nodes_of(const PhysicalPlans& plans);
PhysicalPtr with_layout(PlanPtr node, PhysicalPlans children, PlanPtr logical = nullptr);

template <class Node>
PhysicalPtr make_physical(Node node, PhysicalPlans children = {}, PlanPtr logical = nullptr) {
  PlanPtr plan = make_plan(std::move(node), nodes_of(children));
  return with_layout(std::move(plan), std::move(children), std::move(logical));
}

PhysicalPtr with_logical(const PhysicalPtr& plan, PlanPtr logical);
PhysicalPtr with_children(const PhysicalPtr& plan, PhysicalPlans children);

// None of these enters a query stage.
using PhysicalRewrite = std::function<PhysicalPtr(const PhysicalPtr&)>;
PhysicalPtr map_children(const PhysicalPtr& plan, const PhysicalRewrite& rewrite);
PhysicalPtr rewrite_up(const PhysicalPtr& plan, const PhysicalRewrite& rewrite);
PhysicalPlans find_nodes(const PhysicalPtr& plan, const std::function<bool(const PhysicalPlan&)>& test);

}  // namespace firedrill
