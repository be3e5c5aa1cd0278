#include "engine/plan/plan.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>
#include <xxhash.h>

#include "engine/expr/display.hpp"
#include "engine/plan/logical.hpp"

namespace firedrill {
namespace detail {

void collect(const ExprPtr& member, Exprs& into) {
  if (member) into.push_back(member);
}

void collect(const Exprs& member, Exprs& into) {
  for (const ExprPtr& expr : member) collect(expr, into);
}

void rewrite_member(ExprPtr& member, const ExprRewrite& rewrite) {
  if (member) member = rewrite(member);
}

void rewrite_member(Exprs& member, const ExprRewrite& rewrite) {
  for (ExprPtr& expr : member) rewrite_member(expr, rewrite);
}

}  // namespace detail

Plan::Plan(const void* kind, Plans children, Exprs output)
    : kind_(kind), children_(std::move(children)), output_(std::move(output)) {
  for (const PlanPtr& child : children_) depth_ = std::max(depth_, child->depth_ + 1);
}

PlanPtr with_children(const PlanPtr& plan, Plans children) {
  return children == plan->children() ? plan : plan->rebuilt(std::move(children), {});
}

PlanPtr with_expressions(const PlanPtr& plan, const ExprRewrite& rewrite) {
  // A Project may be very wide, so its items are copied only if one changes.
  const auto* projection = plan->as<Project>();
  const Exprs collected = projection == nullptr ? plan->expressions() : Exprs();
  const Exprs& before = projection == nullptr ? collected : projection->items;
  Exprs after;
  for (std::size_t index = 0; index < before.size(); ++index) {
    ExprPtr rewritten = rewrite(before[index]);
    if (rewritten == before[index]) continue;
    if (after.empty()) after = before;
    after[index] = std::move(rewritten);
  }
  if (after.empty()) return plan;
  return plan->rebuilt(plan->children(), [next = after.begin()](const ExprPtr&) mutable { return *next++; });
}

PlanPtr rewrite_up(const PlanPtr& plan, const PlanRewrite& rewrite) {
  Plans children;
  for (const PlanPtr& child : plan->children()) children.push_back(rewrite_up(child, rewrite));
  return rewrite(with_children(plan, std::move(children)));
}

PlanPtr rewrite_down(const PlanPtr& plan, const PlanRewrite& rewrite) {
  const PlanPtr replacement = rewrite(plan);
  Plans children;
  for (const PlanPtr& child : replacement->children()) children.push_back(rewrite_down(child, rewrite));
  return with_children(replacement, std::move(children));
}

void for_each_node(const PlanPtr& plan, const std::function<void(const PlanPtr&)>& visit) {
  visit(plan);
  for (const PlanPtr& child : plan->children()) for_each_node(child, visit);
}

std::string fingerprint(const PlanPtr& plan) {
  std::string text = fmt::format("{}[{}]", plan->name(), plan->identity());
  // A column is known by its place among the inputs or, if this node makes it, by when it is first seen.
  std::unordered_map<ColumnId, std::size_t> places;
  std::size_t next_place = 0;
  for (const PlanPtr& child : plan->children()) {
    text += fingerprint(child);
    for (const ExprPtr& column : child->output()) places.emplace(id_of(column), next_place++);
  }
  const std::function<std::string(ColumnId)> place_of = [&](ColumnId id) {
    return std::to_string(places.emplace(id, next_place++).first->second);
  };
  for (const ExprPtr& expr : plan->expressions()) text += meaning_text(expr, place_of) + ';';
  for (const ExprPtr& column : plan->output()) text += column->type.simple_name();
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace firedrill
