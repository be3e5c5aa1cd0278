#include "engine/analyzer/errors.hpp"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/analyzer/trees.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/display.hpp"

namespace firedrill::analysis {
namespace {

ast::Path path_of(const ExprPtr& column) {
  ast::Path path = column->is<Attribute>() ? column->as<Attribute>()->qualifier : ast::Path{};
  path.push_back(name_of(column));
  return path;
}

// Qualifiers are left out as far as all candidates share them and the user wrote none.
void drop_shared_qualifiers(std::vector<ast::Path>& paths, std::size_t written_parts) {
  for (std::size_t kept = std::min<std::size_t>(written_parts, 3); kept <= 2; ++kept) {
    const auto prefix = [&](const ast::Path& path) {
      return ast::Path(path.begin(), path.end() - std::min<std::ptrdiff_t>(
                                                      std::ssize(path), static_cast<std::ptrdiff_t>(kept)));
    };
    const ast::Path shared = prefix(paths.front());
    if (!std::ranges::all_of(paths, [&](const ast::Path& path) { return prefix(path) == shared; })) continue;
    for (ast::Path& path : paths) path.erase(path.begin(), path.begin() + std::ssize(shared));
    return;
  }
}

std::string dotted(const ast::Path& path) {
  std::vector<std::string> parts;
  for (const std::string& part : path) parts.push_back(backquoted_if_needed(part));
  return fmt::format("{}", fmt::join(parts, "."));
}

}  // namespace

std::string in_quotes(const ExprPtr& expr) { return '"' + pretty_name(expr) + '"'; }

std::string in_quotes(const Exprs& exprs) {
  std::string text;
  for (const ExprPtr& expr : exprs) text += (text.empty() ? "" : ", ") + in_quotes(expr);
  return text;
}

std::string in_quotes(const DataType& type) { return '"' + type.sql_name() + '"'; }

std::string qualified_name(const ExprPtr& column) { return backquoted(path_of(column)); }

std::string ordinal_name(std::size_t index) {
  static constexpr std::array kWords{"first", "second", "third"};
  return index < kWords.size() ? kWords[index] : fmt::format("{}th", index + 1);
}

std::string suggestions(const ast::Path& name, const Exprs& columns) {
  std::vector<ast::Path> paths;
  for (const ExprPtr& column : columns) paths.push_back(path_of(column));
  if (!paths.empty()) drop_shared_qualifiers(paths, name.size());
  std::multimap<std::size_t, std::string> by_distance;
  for (const ast::Path& path : paths)
    by_distance.emplace(edit_distance(backquoted(path), dotted(name)), backquoted(path));
  std::vector<std::string> nearest;
  for (const auto& [distance, text] : by_distance) {
    if (nearest.size() < 5) nearest.push_back(text);
  }
  return fmt::format("{}", fmt::join(nearest, ", "));
}

void fail_unresolved_column(const ast::Path& name, const Exprs& columns) {
  if (name.front() == "_metadata") not_supported("the _metadata column; input_file_name() gives the path");
  const std::string problem = fmt::format(
      "A column, variable, or function parameter with name {} cannot be resolved.", backquoted(name));
  if (columns.empty()) fail_analysis("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", problem + " ");
  fail_analysis(
      "UNRESOLVED_COLUMN.WITH_SUGGESTION",
      fmt::format("{} Did you mean one of the following? [{}].", problem, suggestions(name, columns)));
}

void fail_mismatch(std::string_view sub_condition, std::string_view text, std::string_view detail) {
  fail_analysis(fmt::format("DATATYPE_MISMATCH.{}", sub_condition),
                fmt::format("Cannot resolve \"{}\" due to data type mismatch: {}", text, detail));
}

void fail_nested_generator(std::string_view text) {
  fail_analysis("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
                fmt::format("The generator is not supported: nested in expressions \"{}\".", text));
}

void refuse_windows(const ExprPtr& expr, std::string_view clause) {
  if (!has_node<Windowed>(expr)) return;
  if (clause == "WHERE" || clause == "HAVING")
    fail_analysis("", fmt::format("It is not allowed to use window functions inside {} clause.", clause));
  fail_analysis("UNSUPPORTED_EXPR_FOR_OPERATOR",
                fmt::format("{} cannot compute the window function in {}.", clause, in_quotes(expr)));
}

void refuse_aggregates(const ExprPtr& expr, std::string_view node_name) {
  if (!has_aggregate(expr)) return;
  if (node_name == "WHERE") {
    fail_analysis(
        "INVALID_WHERE_CONDITION",
        fmt::format(
            "The WHERE condition {} contains an aggregate function. Filter on aggregates with HAVING.",
            in_quotes(expr)));
  }
  fail_analysis("UNSUPPORTED_EXPR_FOR_OPERATOR",
                fmt::format("{} cannot compute the aggregate function in {}.", node_name, in_quotes(expr)));
}

void refuse_generators(const ExprPtr& expr) {
  if (!has_node<GeneratorCall>(expr)) return;
  fail_analysis("UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
                "The generator is not supported: outside the SELECT clause, found: " + in_quotes(expr) + ".");
}

void refuse_maps_in_set_operation(const Exprs& columns) {
  for (const ExprPtr& column : columns) {
    if (!column->type.contains(TypeKind::Map)) continue;
    fail_analysis(
        "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
        fmt::format("The feature is not supported: Set operations and DISTINCT cannot compare maps, but "
                    "the type of column {} is {}.",
                    backquoted(name_of(column)), in_quotes(column->type)));
  }
}

void require_orderable(const ExprPtr& sort_key) {
  if (sort_key->type.is_orderable()) return;
  fail_mismatch(
      "INVALID_ORDERING_TYPE", pretty_name(sort_key),
      fmt::format("The `sortorder` does not support ordering on type {}.", in_quotes(sort_key->type)));
}

}  // namespace firedrill::analysis
