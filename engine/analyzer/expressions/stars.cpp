// `*`, `table.*`, `struct.*`, `* EXCEPT (...)` and colRegex.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/expressions/expressions.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/evaluator.hpp"

namespace firedrill::analysis {
namespace {

Exprs columns_of_table(const ast::Path& table, const Exprs& columns, const Environment& env) {
  return filtered(columns, [&](const ExprPtr& column) {
    const ast::Path& qualifier = column->as<Attribute>()->qualifier;
    return qualifier.size() >= table.size() &&
           std::ranges::equal(std::span(qualifier).last(table.size()), table,
                              [&](const auto& a, const auto& b) { return env.same_name(a, b); });
  });
}

Exprs star_columns(const ast::Star& star, Scope& scope) {
  const Exprs& visible = scope.grouping && !scope.looks_below ? scope.grouping->input : scope.plan->output();
  if (star.qualifier.empty()) {
    if (!star.frame) return visible;
    return transformed(star.frame->output(), [&](const ExprPtr& column) {
      const ExprPtr found = find_column(visible, id_of(column));
      return found ? found : bind_name({{name_of(column)}, star.frame}, scope);
    });
  }
  Exprs columns = columns_of_table(star.qualifier, hidden_keys(scope.plan) + visible, scope.env);
  if (!columns.empty()) return columns;

  const ExprPtr parent = try_bind_name({star.qualifier, star.frame}, scope);
  if (!parent) {
    std::vector<std::string> names;
    for (const ExprPtr& column : visible) names.push_back(backquoted(name_of(column)));
    fail_analysis("CANNOT_RESOLVE_STAR_EXPAND",
                  fmt::format("Cannot resolve {}.* given input columns {}.", backquoted(star.qualifier),
                              fmt::join(names, ", ")));
  }
  if (!parent->type.is(TypeKind::Struct))
    fail_analysis("", fmt::format("Can only star expand struct data types. Attribute: {}.",
                                  backquoted(star.qualifier)));
  for (const Field& field : parent->type.fields())
    columns.push_back(alias(get_field(parent, columns.size()), field.name));
  return columns;
}

// Takes out a column, or a field within one.
void leave_out(const ast::Path& path, Exprs& columns, const Environment& env) {
  const Exprs candidates = attributes_of(columns);
  ExprPtr root = find_name(path, candidates, env);
  if (!root) fail_unresolved_column(path, candidates);
  std::size_t fields = 0;
  for (; !root->is<Attribute>(); root = root->children[0]) ++fields;
  const auto place = std::ranges::find(columns, id_of(root), id_of);
  if (fields == 0) {
    columns.erase(place);
  } else {
    *place = alias(update_field(without_alias(*place), std::span(path).last(fields), nullptr, env),
                   name_of(*place));
  }
}

bool name_matches(const ExprPtr& column, const std::string& pattern, const Environment& env) {
  const ExprPtr whole =
      string_literal(fmt::format("{}\\A(?:{})\\z", env.case_sensitive ? "" : "(?i)", pattern));
  return evaluate_constant(call("rlike", {string_literal(name_of(column)), whole}, env.conf)).at<bool>(0);
}

}  // namespace

Exprs expand_star(const ast::Star& star, Scope& scope) {
  Exprs columns = star_columns(star, scope);
  for (const ast::Path& path : star.except) leave_out(path, columns, scope.env);
  if (star.pattern.empty()) return columns;
  return filtered(columns,
                  [&](const ExprPtr& column) { return name_matches(column, star.pattern, scope.env); });
}

}  // namespace firedrill::analysis
