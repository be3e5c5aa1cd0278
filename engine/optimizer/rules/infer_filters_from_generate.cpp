// Mirrors InferFiltersFromGenerate: rows whose array is empty can be dropped long before it is exploded.
#include "engine/optimizer/rewriting.hpp"

namespace firedrill::rules {

PlanPtr infer_filters_from_generate(const PlanPtr& plan, const Context& context) {
  return rewrite_up(plan, [&](const PlanPtr& node) {
    if (!node->is<Generate>()) return node;
    const ExprPtr& generator = node->as<Generate>()->generator;
    const auto& [name, outer] = *generator->as<GeneratorCall>();
    if (outer || (name != "explode" && name != "posexplode" && name != "inline")) return node;
    // Except for inline, a call wraps the elements in structs.
    const ExprPtr& rows = generator->children[0];
    const ExprPtr& list = name != "inline" && rows->children.size() == 1 ? rows->children[0] : rows;
    if (!list->is<Attribute>()) return node;
    const ExprPtr has_elements = call(">", {call("size", {list}, context.conf), integer_literal(0)});
    return with_children(node, {filter({has_elements, call("isnotnull", {list})}, node->child())});
  });
}

}  // namespace firedrill::rules
