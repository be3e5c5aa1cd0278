// Which column a name means.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill::analysis {
namespace {

ExprPtr with_name(const ExprPtr& column, const std::string& name) {
  if (name_of(column) == name) return column;
  Expr renamed = *column;
  std::get<Attribute>(renamed.node).name = name;
  return make_expr(std::move(renamed));
}

ExprPtr with_fields(ExprPtr value, std::span<const std::string> fields, const Environment& env) {
  for (const std::string& field : fields) value = extract_field(value, field, env);
  return value;
}

[[noreturn]] void fail_ambiguous(const ast::Path& name, const Exprs& candidates) {
  std::vector<std::string> names;
  for (const ExprPtr& column : candidates) names.push_back(qualified_name(column));
  std::ranges::sort(names);
  fail_analysis("AMBIGUOUS_REFERENCE", fmt::format("Reference {} is ambiguous, could be: [{}].",
                                                   backquoted(name), fmt::join(names, ", ")));
}

ExprPtr find_lambda_parameter(const ast::Path& name, const Scope& scope) {
  const Exprs found = scope.env.named(scope.lambda_parameters, name.front());
  return found.empty() ? nullptr : with_fields(found.back(), std::span(name).subspan(1), scope.env);
}

ExprPtr find_lateral_alias(const ast::Path& name, const Scope& scope) {
  const Exprs found = scope.env.named(scope.lateral_aliases, name.front());
  if (found.empty()) return nullptr;
  if (found.size() > 1) {
    fail_analysis("AMBIGUOUS_LATERAL_COLUMN_ALIAS",
                  fmt::format("Lateral column alias {} is ambiguous and has {} matches.",
                              backquoted(name.front()), found.size()));
  }
  if (scope.in_aggregate || scope.in_window) {
    fail_analysis(
        scope.in_aggregate ? "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC"
                           : "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW",
        fmt::format("The feature is not supported: Referencing the lateral column alias {} in {} function.",
                    backquoted(name), scope.in_aggregate ? "an aggregate" : "a window"));
  }
  return spelled(with_fields(attribute_of(found[0]), std::span(name).subspan(1), scope.env),
                 fmt::format("lateralAliasReference({})", fmt::join(name, ".")));
}

// The first of the scope's sets of columns in which `find` succeeds.
ExprPtr search(const Scope& scope, const std::function<ExprPtr(const Exprs&)>& find, bool hidden_too) {
  if (scope.grouping && (!scope.looks_below || scope.in_aggregate || scope.keys_first)) {
    ExprPtr found = find(scope.grouping->input);
    const bool wins =
        !scope.looks_below || scope.in_aggregate || (found && has_meaning(scope.grouping->written, found));
    if (found && wins) return found;
  }
  for (PlanPtr node = scope.plan;; node = node->child()) {
    if (ExprPtr found = find(node->output())) return found;
    if (!scope.looks_below || !is_transparent(node)) break;
  }
  if (ExprPtr found = hidden_too ? find(hidden_keys(scope.plan)) : nullptr) return found;
  return scope.grouping ? find(scope.grouping->input) : nullptr;
}

ExprPtr find_in_scope(const ast::Path& name, const Scope& scope) {
  return search(
      scope, [&](const Exprs& columns) { return find_name(name, columns, scope.env); }, name.size() > 1);
}

// Makes the columns that `value` reads parameters of the subquery.
ExprPtr from_outer_query(const ExprPtr& value, Correlation& outer) {
  return rewrite_up(value, [&](const ExprPtr& expr) {
    if (!expr->is<Attribute>()) return expr;
    if (!has_meaning(outer.parameters, expr)) outer.parameters.push_back(alias(expr, name_of(expr)));
    return make_expr({.node = OuterReference{id_of(column_for(expr, outer.parameters)), name_of(expr)},
                      .type = expr->type,
                      .nullable = expr->nullable});
  });
}

ExprPtr bare_function(const ast::Path& name, Scope& scope) {
  if (name.size() != 1) return nullptr;
  const std::string word = to_lower(name[0]);
  if (word == "grouping__id" && scope.grouping) return spelled(bind_grouping_id({}, scope), word);
  const bool known = word == "current_date" || word == "current_timestamp" || word == "current_user" ||
                     word == "user" || word == "session_user";
  return known && builtin_functions().find(word) != nullptr ? call(word, {}, scope.env.conf) : nullptr;
}

bool contains_plan(const PlanPtr& root, const PlanPtr& part) {
  if (root == part) return true;
  if (root->depth() <= part->depth()) return false;
  if (const auto* renewed = root->as<Renewed>()) return contains_plan(renewed->original, part);
  return std::ranges::any_of(root->children(),
                             [&](const PlanPtr& child) { return contains_plan(child, part); });
}

// Mirrors DetectAmbiguousSelfJoin: the frame is also on the right of a join, where the column has another id.
void refuse_ambiguous_self_join(const ExprPtr& column, const PlanPtr& frame, const PlanPtr& input) {
  if (input == frame) return;
  for_each_node(input, [&](const PlanPtr& node) {
    const auto* renewed = node->as<Renewed>();
    if (renewed == nullptr) return;
    const auto copy = renewed->new_ids.find(id_of(column));
    if (copy == renewed->new_ids.end() || !find_column(input->output(), copy->second)) return;
    if (!contains_plan(renewed->original, frame)) return;
    fail_analysis(
        "", fmt::format("Column {} are ambiguous. The same DataFrame is on both sides of a join, so the "
                        "column could be either side's. Give the sides names with alias(), as in "
                        R"(df.alias("a").join(df.alias("b"), col("a.id") > col("b.id")).)",
                        plan_text(column)));
  });
}

[[noreturn]] void fail_missing_column(const ExprPtr& column, const Scope& scope) {
  const Exprs& input = scope.plan->output();
  const std::string problem =
      fmt::format("Resolved attribute(s) {} missing from {}.", in_quotes(column), in_quotes(input));
  if (scope.env.named(input, name_of(column)).empty())
    fail_analysis("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT", problem);
  fail_analysis("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION",
                problem + " A column of that name is there, but it belongs to another DataFrame.");
}

ExprPtr bind_frame_column(const ast::Name& name, const Scope& scope) {
  return rewrite_up(frame_column(name, scope.env), [&](const ExprPtr& column) {
    if (!column->is<Attribute>()) return column;
    const ExprPtr found =
        search(scope, [&](const Exprs& columns) { return find_column(columns, id_of(column)); }, true);
    if (!found) fail_missing_column(column, scope);
    refuse_ambiguous_self_join(column, name.frame, scope.plan);
    return with_name(found, name_of(column));
  });
}

}  // namespace

ExprPtr find_name(const ast::Path& name, const Exprs& columns, const Environment& env) {
  // The longest qualifier wins; what follows the column's own name are fields.
  for (std::size_t own = std::min<std::size_t>(name.size(), 4); own-- > 0;) {
    const auto is_qualified = [&](const ExprPtr& column) {
      const ast::Path& qualifier = column->as<Attribute>()->qualifier;
      return qualifier.size() >= own &&
             std::ranges::equal(std::span(qualifier).last(own), std::span(name).first(own),
                                [&](const auto& a, const auto& b) { return env.same_name(a, b); });
    };
    const Exprs found = filtered(env.named(columns, name[own]), is_qualified);
    if (found.empty()) continue;
    if (ids_of(found).size() > 1) fail_ambiguous(name, found);
    return with_fields(with_name(found[0], name[own]), std::span(name).subspan(own + 1), env);
  }
  return nullptr;
}

ExprPtr frame_column(const ast::Name& name, const Environment& env) {
  ExprPtr found = find_name(name.parts, name.frame->output(), env);
  if (!found && name.parts.size() > 1) found = find_name(name.parts, hidden_keys(name.frame), env);
  if (!found) fail_unresolved_column(name.parts, name.frame->output());
  return found;
}

ExprPtr try_bind_name(const ast::Name& name, Scope& scope) {
  if (name.frame) return bind_frame_column(name, scope);
  if (ExprPtr found = find_lambda_parameter(name.parts, scope)) return found;
  if (ExprPtr found = find_in_scope(name.parts, scope)) return found;
  if (ExprPtr found = bare_function(name.parts, scope)) return found;
  if (ExprPtr found = find_lateral_alias(name.parts, scope)) return found;
  Correlation* outer = scope.env.outer;
  const ExprPtr found = outer != nullptr ? find_in_scope(name.parts, outer->scope) : nullptr;
  return found ? from_outer_query(found, *outer) : nullptr;
}

ExprPtr bind_name(const ast::Name& name, Scope& scope) {
  if (ExprPtr found = try_bind_name(name, scope)) return found;
  fail_unresolved_column(name.parts,
                         scope.grouping && !scope.looks_below ? scope.grouping->input : scope.plan->output());
}

}  // namespace firedrill::analysis
