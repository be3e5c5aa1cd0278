// Tables, VALUES and table functions.
#include <fmt/format.h>

#include "engine/analyzer/errors.hpp"
#include "engine/analyzer/relations/relations.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/evaluator.hpp"
#include "engine/functions/cast/cast.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill::analysis {
namespace {

ExprPtr bind_cell(const ast::ExpressionPtr& cell, const Environment& env) {
  ExprPtr value = bind_constant(cell, env);
  const bool needs_rows = any_node(value, [](const Expr& node) {
    return !node.is<Literal>() && !node.is<Call>() && !node.is<Lambda>() && !node.is<Attribute>();
  });
  if (needs_rows || !is_deterministic(value)) {
    fail_analysis(
        "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
        fmt::format("Invalid inline table. Cannot evaluate the expression {} in inline table definition.",
                    in_quotes(value)));
  }
  return value;
}

// Casts the cells of one column to their common type.
Field unify_cells(std::string name, Exprs& cells, ErrorClass error_class, const Conf& conf) {
  std::vector<DataType> types;
  for (const ExprPtr& cell : cells) {
    if (!std::ranges::contains(types, cell->type)) types.push_back(cell->type);
  }
  const auto is_text = [](const DataType& each) { return each.is(TypeKind::String); };
  const auto is_text_or_null = [&](const DataType& each) { return is_text(each) || each.is(TypeKind::Null); };
  const std::optional<DataType> type = common_type(types, conf);
  if (!type || (std::ranges::any_of(types, is_text) && !std::ranges::all_of(types, is_text_or_null))) {
    fail(error_class, "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
         fmt::format("Invalid inline table. Found incompatible types in the column {} for inline table.",
                     backquoted(name)));
  }
  const bool nullable = std::ranges::any_of(cells, &Expr::nullable);
  for (ExprPtr& cell : cells) cell = implicit_cast(cell, *type, conf);
  return {std::move(name), *type, nullable};
}

PlanPtr bind_range(const ast::TableFunction& node, const Environment& env) {
  CallSite site{.name = "range", .conf = env.conf};
  for (const ast::ExpressionPtr& argument : node.arguments)
    site.arguments.push_back(bind_constant(argument, env));
  site.expect_count(1, 4);
  std::vector<std::int64_t> numbers;
  for (std::size_t index = 0; index < site.size(); ++index) {
    site.coerce(index, TypeKind::Long);
    const Column value = site.constant(index);
    if (value.is_null(0)) site.mismatch("UNEXPECTED_NULL", "The arguments of `range` must not be null.");
    numbers.push_back(value.integer(0));
  }
  if (numbers.size() == 1) numbers.insert(numbers.begin(), 0);
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers[2] == 0) fail(ErrorClass::IllegalArgument, "", "requirement failed: step (0) cannot be 0");
  Range range{{new_attribute({"id", TypeKind::Long, false})}, numbers[0], numbers[1], numbers[2]};
  if (numbers.size() == 4) {
    if (numbers[3] < 1 || numbers[3] > INT32_MAX)
      fail(ErrorClass::IllegalArgument, "", "Positive number of partitions required");
    range.slices = static_cast<int>(numbers[3]);
  }
  return make_plan(std::move(range));
}

}  // namespace

PlanPtr bind_table(const ast::Table& node, const Environment& env) {
  for (const auto& [name, plan] : env.common_tables | std::views::reverse) {
    if (node.name.size() == 1 && env.same_name(name, node.name[0]))
      return make_plan(SubqueryAlias{{name}}, {plan});
  }
  return env.context.find_table(node.name);
}

PlanPtr bind_values(const ast::Values& node, const Environment& env) {
  // Spark's parser evaluates a table of literals itself.
  const auto is_literal = [](const ast::ExpressionPtr& cell) { return cell->as<ast::Literal>() != nullptr; };
  const ErrorClass error_class = std::ranges::all_of(node.rows | std::views::join, is_literal)
                                     ? ErrorClass::Parse
                                     : ErrorClass::Analysis;
  std::vector<Exprs> columns(node.rows.front().size());
  for (const ast::Expressions& row : node.rows) {
    if (row.size() != columns.size()) {
      fail(error_class, "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
           fmt::format(
               "Invalid inline table. Inline table expected {} columns but found {} columns in row {}.",
               columns.size(), row.size(), &row - node.rows.data()));
    }
    for (std::size_t index = 0; index < row.size(); ++index)
      columns[index].push_back(bind_cell(row[index], env));
  }
  Exprs attributes;
  for (Exprs& cells : columns) {
    const auto* named = node.rows[0][attributes.size()]->as<ast::Alias>();
    attributes.push_back(new_attribute(
        unify_cells(named != nullptr ? named->names[0] : fmt::format("col{}", attributes.size() + 1), cells,
                    error_class, env.conf)));
  }
  if (!std::ranges::all_of(columns | std::views::join,
                           is_constant)) {  // current_date() waits for the query to run.
    Exprs projections;
    for (std::size_t row = 0; row < node.rows.size(); ++row) {
      for (const Exprs& cells : columns) projections.push_back(cells[row]);
    }
    return make_plan(Expand{std::move(projections), std::move(attributes)}, {one_row()});
  }
  Batch rows{.rows = std::ssize(node.rows)};
  for (const Exprs& cells : columns) {
    std::vector<Column> values;
    for (const ExprPtr& cell : cells)
      values.push_back(cell->is<Literal>() ? cell->as<Literal>()->value : evaluate_constant(cell));
    rows.columns.push_back(concat(values).with_type(attributes[rows.columns.size()]->type));
  }
  return make_plan(LocalRelation{std::move(attributes), std::move(rows)});
}

PlanPtr bind_table_function(const ast::TableFunction& node, const Environment& env) {
  if (equals_ignoring_case(node.name, "range")) return bind_range(node, env);
  const ExprPtr generator =
      builtin_functions().find(node.name) == nullptr
          ? nullptr
          : bind_constant(ast::make_expression(ast::Function{node.name}, node.arguments), env);
  if (!generator || !generator->is<GeneratorCall>()) {
    fail_analysis("UNRESOLVABLE_TABLE_VALUED_FUNCTION",
                  fmt::format("Could not resolve {} to a table-valued function.", backquoted(node.name)));
  }
  return generate(generator, generator_columns(generator, {}), one_row());
}

}  // namespace firedrill::analysis
