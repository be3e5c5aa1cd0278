// Join and partitioning hints. As in Spark, one that is not known, or names no table, does nothing.
#include <fmt/format.h>

#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/text.hpp"

namespace firedrill::analysis {
namespace {

JoinHint join_hint_named(const std::string& name) {
  if (name == "BROADCAST" || name == "BROADCASTJOIN" || name == "MAPJOIN") return JoinHint::Broadcast;
  if (name == "MERGE" || name == "SHUFFLE_MERGE" || name == "MERGEJOIN") return JoinHint::Merge;
  if (name == "SHUFFLE_HASH") return JoinHint::ShuffleHash;
  return name == "SHUFFLE_REPLICATE_NL" ? JoinHint::ShuffleReplicate : JoinHint::None;
}

// df.hint() passes names as text.
ast::ExpressionPtr text_as_name(const ast::ExpressionPtr& parameter) {
  const auto* constant = parameter->as<ast::Literal>();
  if (constant == nullptr || !constant->value.type().is(TypeKind::String)) return parameter;
  return ast::make_expression(ast::Name{{std::string(constant->value.text(0))}});
}

PlanPtr hint_tables(const PlanPtr& plan, JoinHint hint, const ast::Path& tables, const Environment& env) {
  if (const auto* table = plan->as<SubqueryAlias>()) {
    const bool named = std::ranges::any_of(
        tables, [&](const std::string& name) { return env.same_name(name, table->qualifier.back()); });
    return named ? make_plan(Hinted{hint}, {plan}) : plan;
  }
  Plans children;
  for (const PlanPtr& child : plan->children()) children.push_back(hint_tables(child, hint, tables, env));
  return with_children(plan, std::move(children));
}

PlanPtr bind_partitioning_hint(Repartition::Kind kind, const ast::Hint& node, const PlanPtr& input,
                               const Environment& env) {
  ast::Repartition repartition{kind};
  for (const ast::ExpressionPtr& parameter : node.parameters) {
    const auto* constant = parameter->as<ast::Literal>();
    if (&parameter == node.parameters.data() && constant != nullptr && constant->value.type().is_integral()) {
      repartition.partitions =
          static_cast<int>(std::min<std::int64_t>(constant->value.integer(0), INT32_MAX));
    } else {
      repartition.keys.push_back(text_as_name(parameter));
    }
  }
  if (kind == Repartition::Kind::Coalesce && (!repartition.partitions || !repartition.keys.empty()))
    fail_analysis("", "COALESCE Hint expects a partition number as a parameter.");
  if (kind == Repartition::Kind::Range && repartition.keys.empty())
    fail_analysis("", "REPARTITION_BY_RANGE Hint expects columns as parameters.");
  return bind_repartition(repartition, input, env);
}

}  // namespace

PlanPtr bind_hint(const ast::Hint& node, const PlanPtr& input, const Environment& env) {
  using enum Repartition::Kind;
  const std::string name = to_upper(node.name);
  if (name == "COALESCE") return bind_partitioning_hint(Coalesce, node, input, env);
  if (name == "REPARTITION") return bind_partitioning_hint(Shuffle, node, input, env);
  if (name == "REPARTITION_BY_RANGE") return bind_partitioning_hint(Range, node, input, env);
  if (name == "REBALANCE") return bind_partitioning_hint(Rebalance, node, input, env);

  const JoinHint hint = join_hint_named(name);
  if (hint == JoinHint::None) return input;
  if (node.parameters.empty()) return make_plan(Hinted{hint}, {input});
  ast::Path tables;
  for (const ast::ExpressionPtr& parameter : node.parameters) {
    const std::optional<std::string> table = own_name(*text_as_name(parameter));
    if (!table)
      fail_analysis("", fmt::format("The parameters of the join hint {} must be names of tables.", name));
    tables.push_back(*table);
  }
  return hint_tables(input, hint, tables, env);
}

}  // namespace firedrill::analysis
