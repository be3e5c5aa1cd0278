// The relations of a request: one for each DataFrame transformation.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/sql/parser.hpp"
#include "sim/driver/request.hpp"

namespace firedrill::sim {
namespace {

// The members of one relation's JSON, as the types that the syntax tree holds.
struct RelationFields {
  const Request& request;
  const Json& node;

  const Json& operator[](std::string_view key) const { return member(node, key); }
  [[nodiscard]] bool flag(std::string_view key) const { return is_true(node, key); }
  [[nodiscard]] ast::ExpressionPtr one(std::string_view key) const {
    return request.needed_expression((*this)[key]);
  }
  [[nodiscard]] ast::Expressions many(std::string_view key) const {
    return request.expressions((*this)[key]);
  }

  [[nodiscard]] std::optional<ast::Expressions> many_if_given(std::string_view key) const {
    return (*this)[key].is_null() ? std::nullopt : std::optional(many(key));
  }
  template <class T>
  [[nodiscard]] std::optional<T> if_given(std::string_view key) const {
    return (*this)[key].is_null() ? std::nullopt : std::optional((*this)[key].get<T>());
  }
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view key,
                            std::initializer_list<std::pair<std::string_view, Enum>> choices) const {
    const std::string name = (*this)[key];
    for (const auto& [known, value] : choices) {
      if (known == name) return value;
    }
    not_supported(name);
  }
};

using Names = std::vector<std::string>;
using RelationNode = ast::Relation::Node;

RelationNode join_node(const RelationFields& in) {
  using enum JoinType;
  return ast::Join{.type = in.choice<JoinType>("type", {{"inner", Inner},
                                                        {"cross", Cross},
                                                        {"left", LeftOuter},
                                                        {"right", RightOuter},
                                                        {"full", FullOuter},
                                                        {"semi", LeftSemi},
                                                        {"anti", LeftAnti}}),
                   .condition = in.request.expression(in["condition"]),
                   .using_columns = in.if_given<Names>("using_columns").value_or(Names{}),
                   .lateral = in.flag("lateral")};
}

RelationNode set_operation_node(const RelationFields& in) {
  using Kind = ast::SetOperation::Kind;
  return ast::SetOperation{
      .kind = in.choice<Kind>(
          "form", {{"union", Kind::Union}, {"intersect", Kind::Intersect}, {"except", Kind::Except}}),
      .all = in.flag("all"),
      .by_name = in.flag("by_name"),
      .allow_missing_columns = in.flag("allow_missing_columns")};
}

RelationNode repartition_node(const RelationFields& in) {
  using Kind = Repartition::Kind;
  return ast::Repartition{
      .kind = in.choice<Kind>(
          "form", {{"coalesce", Kind::Coalesce}, {"shuffle", Kind::Shuffle}, {"range", Kind::Range}}),
      .partitions = in.if_given<int>("partitions"),
      .keys = in.many("keys")};
}

RelationNode relation_node(const RelationFields& in) {
  const std::string kind = in["kind"];
  if (kind == "project") return ast::Project{in.many("items")};
  if (kind == "filter") return ast::Filter{in.one("condition")};
  if (kind == "with_columns") return ast::WithColumns{in.many("aliases")};
  if (kind == "rename_columns") return ast::RenameColumns{in["renames"]};
  if (kind == "drop") return ast::Drop{.names = in["names"], .columns = in.many("columns")};
  if (kind == "sort") return ast::Sort{.keys = in.many("keys"), .global = !in.flag("within_partitions")};
  if (kind == "limit") return ast::Limit{in.one("count")};
  if (kind == "offset") return ast::Offset{in.one("count")};
  if (kind == "distinct") return ast::Distinct{in.if_given<Names>("columns")};
  if (kind == "join") return join_node(in);
  if (kind == "set_operation") return set_operation_node(in);
  if (kind == "repartition") return repartition_node(in);
  if (kind == "hint") return ast::Hint{.name = in["name"], .parameters = in.many("parameters")};
  if (kind == "table") return ast::Table{sql::parse_table_name(in["name"].get<std::string>())};
  if (kind == "table_function")
    return ast::TableFunction{.name = in["name"], .arguments = in.many("arguments")};
  if (kind == "rename")
    return ast::Rename{.table = in.if_given<std::string>("table"), .columns = in.if_given<Names>("columns")};
  if (kind == "map_in_python")
    return ast::MapInPython{.function = in.request.function(in["function"]), .keys = in.many("keys")};
  if (kind == "aggregate") {
    return ast::Aggregate{
        .keys = in.many("keys"),
        .items = in.many("items"),
        .grouping_sets = in.if_given<std::vector<std::vector<std::size_t>>>("grouping_sets")};
  }
  if (kind == "pivot") {
    return ast::Pivot{.keys = in.many("keys"),
                      .column = in.one("column"),
                      .values = in.many("values"),
                      .aggregates = in.many("aggregates")};
  }
  if (kind == "unpivot") {
    return ast::Unpivot{.ids = in.many("ids"),
                        .values = in.many_if_given("values"),
                        .name_column = in["name_column"],
                        .value_column = in["value_column"]};
  }
  if (kind == "sample") {
    return Sample{.lower = in["lower"],
                  .upper = in["upper"],
                  .with_replacement = in.flag("with_replacement"),
                  .seed = in["seed"]};
  }
  not_supported(fmt::format("the relation {}", kind));
}

bool has_right_shape(const ast::Relation& relation) {
  const std::size_t inputs = relation.inputs.size();
  if (relation.as<ast::Table>() != nullptr || relation.as<ast::TableFunction>() != nullptr)
    return inputs == 0;
  if (relation.as<ast::Join>() != nullptr || relation.as<ast::SetOperation>() != nullptr) return inputs == 2;
  if (inputs != 1) return false;
  return std::visit(
      Overloaded{
          [](const ast::WithColumns& node) {
            return std::ranges::all_of(node.aliases, [](const ast::ExpressionPtr& alias) {
              return alias->as<ast::Alias>() != nullptr;
            });
          },
          [](const ast::Aggregate& node) {
            return !node.grouping_sets ||
                   std::ranges::all_of(*node.grouping_sets | std::views::join,
                                       [&](std::size_t key) { return key < node.keys.size(); });
          },
          [](const ast::MapInPython& node) { return node.function->return_type.is(TypeKind::Struct); },
          [](const auto&) { return true; },
      },
      relation.node);
}

}  // namespace

ast::RelationPtr Request::relation(const Json& node) const {
  if (node.is_number()) return ast::make_relation(ast::Resolved{plan(node)});
  std::vector<ast::RelationPtr> inputs;
  for (const Json& input : member(node, "inputs")) inputs.push_back(relation(input));
  const ast::RelationPtr decoded =
      ast::make_relation(relation_node({.request = *this, .node = node}), std::move(inputs));
  require_shape(has_right_shape(*decoded), node.at("kind").get<std::string>());
  return decoded;
}

}  // namespace firedrill::sim
