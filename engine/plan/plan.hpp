#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/expr/expr.hpp"
#include "engine/expr/traverse.hpp"

namespace firedrill {

using Plans = std::vector<PlanPtr>;

template <class Node>
inline constexpr char kPlanKind = 0;  // Its address tells kinds of node apart.

// An immutable tree of logical or physical nodes. A node is any plain struct with
//   static constexpr std::string_view kName;
//   auto expressions() { return std::tie(...); }      its ExprPtr and Exprs members, if any
//   Exprs output(const Plans& children) const;        unless it is the first child's
//   std::string identity() const;                     what else tells two such nodes apart, if anything
// so that a new kind of node needs no change here.
class Plan {
 public:
  virtual ~Plan() = default;

  [[nodiscard]] const Plans& children() const { return children_; }
  [[nodiscard]] const PlanPtr& child(std::size_t index = 0) const { return children_[index]; }
  [[nodiscard]] const Exprs& output() const { return output_; }  // Attributes.
  [[nodiscard]] int depth() const { return depth_; }             // 1 for a leaf.

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return kind_ == &kPlanKind<Node> ? static_cast<const Node*>(node()) : nullptr;
  }
  template <class Node>
  [[nodiscard]] bool is() const {
    return as<Node>() != nullptr;
  }

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::string identity() const = 0;
  [[nodiscard]] virtual Exprs expressions() const = 0;  // Null members are left out.
  // This node over other children, with `rewrite`, if given, applied to each of its expressions.
  [[nodiscard]] virtual PlanPtr rebuilt(Plans children, const ExprRewrite& rewrite) const = 0;

 protected:
  Plan(const void* kind, Plans children, Exprs output);
  [[nodiscard]] virtual const void* node() const = 0;

 private:
  const void* kind_;
  Plans children_;
  Exprs output_;
  int depth_ = 1;
};

template <class Node>
PlanPtr make_plan(Node node, Plans children = {});

namespace detail {

void collect(const ExprPtr& member, Exprs& into);
void collect(const Exprs& member, Exprs& into);
void rewrite_member(ExprPtr& member, const ExprRewrite& rewrite);
void rewrite_member(Exprs& member, const ExprRewrite& rewrite);

template <class Node>
class PlanOf final : public Plan {
 public:
  PlanOf(Node node, Plans children, Exprs output)
      : Plan(&kPlanKind<Node>, std::move(children), std::move(output)), node_(std::move(node)) {
    if constexpr (requires { node_.expressions(); }) {
      std::apply([&](auto&... members) { (collect(members, expressions_), ...); }, node_.expressions());
    }
  }

  [[nodiscard]] std::string_view name() const override { return Node::kName; }
  [[nodiscard]] Exprs expressions() const override { return expressions_; }
  [[nodiscard]] std::string identity() const override {
    if constexpr (requires { node_.identity(); }) return node_.identity();
    return {};
  }
  [[nodiscard]] PlanPtr rebuilt(Plans children, const ExprRewrite& rewrite) const override {
    Node copy = node_;
    if constexpr (requires { copy.expressions(); }) {
      if (rewrite)
        std::apply([&](auto&... members) { (rewrite_member(members, rewrite), ...); }, copy.expressions());
    }
    return make_plan(std::move(copy), std::move(children));
  }

 private:
  [[nodiscard]] const void* node() const override { return &node_; }

  Node node_;
  Exprs expressions_;
};

}  // namespace detail

template <class Node>
PlanPtr make_plan(Node node, Plans children) {
  Exprs output;
  if constexpr (requires { node.output(children); }) {
    output = node.output(children);
  } else {
    output = children.front()->output();
  }
  return PlanPtr(new detail::PlanOf<Node>(std::move(node), std::move(children), std::move(output)));
}

// Each returns `plan` itself if nothing changes. None enters a subquery.
using PlanRewrite = std::function<PlanPtr(const PlanPtr&)>;  // Returns its argument to keep it.
PlanPtr with_children(const PlanPtr& plan, Plans children);
PlanPtr with_expressions(const PlanPtr& plan, const ExprRewrite& rewrite);  // This node's, at their roots.
PlanPtr rewrite_up(const PlanPtr& plan, const PlanRewrite& rewrite);
PlanPtr rewrite_down(const PlanPtr& plan, const PlanRewrite& rewrite);  // Goes on into the replacement.
void for_each_node(const PlanPtr& plan, const std::function<void(const PlanPtr&)>& visit);  // Top down.

// Equal for two plans that compute the same rows, whatever their column ids and names.
std::string fingerprint(const PlanPtr& plan);

}  // namespace firedrill
