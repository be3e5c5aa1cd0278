#include "sim/driver/request.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/ast/connectives.hpp"
#include "engine/base/limits.hpp"
#include "engine/sql/parser.hpp"
#include "engine/types/type_json.hpp"
#include "engine/values/hex.hpp"
#include "sim/driver/wire.hpp"

namespace firedrill::sim {
namespace {

constexpr int kDeepestMessage = 1000;  // Readers recurse over it.

using ExpressionNode = ast::Expression::Node;

ExpressionNode literal_node(const Request& /*request*/, const Json& node) {
  const std::optional<std::string> bytes = from_hex(node.at("bytes").get<std::string>());
  if (!bytes) fail(ErrorClass::IllegalArgument, "", "A literal's bytes are not hexadecimal.");
  return ast::Literal{decode_batch({Field{.type = type_from_json(node.at("type"))}}, 1, *bytes).columns[0]};
}

ExpressionNode name_node(const Request& request, const Json& node) {
  const std::string name = node.at("name");
  const PlanPtr frame = request.plan(member(node, "frame"));
  if (name == "*") return ast::Star{.frame = frame};
  if (name.ends_with(".*"))
    return ast::Star{.qualifier = sql::parse_column_name(name.substr(0, name.size() - 2)), .frame = frame};
  return ast::Name{.parts = sql::parse_column_name(name), .frame = frame};
}

ExpressionNode function_node(const Request& /*request*/, const Json& node) {
  ast::Function function{.name = node.at("name"), .distinct = is_true(node, "distinct")};
  if (node.contains("ignore_nulls")) function.ignore_nulls = is_true(node, "ignore_nulls");
  return function;
}

ExpressionNode over_node(const Request& request, const Json& node) {
  const auto bound = [&](const Json& edge) {
    if (edge == "current") return ast::Bound{};
    if (edge == "first") return ast::Bound{.kind = FrameBound::UnboundedPreceding};
    if (edge == "last") return ast::Bound{.kind = FrameBound::UnboundedFollowing};
    return ast::Bound{.kind = FrameBound::Offset, .offset = request.needed_expression(edge)};
  };
  ast::Over over{.partition_by = request.expressions(node.at("partition_by")),
                 .order_by = request.expressions(node.at("order_by"))};
  if (const Json& frame = member(node, "frame"); !frame.is_null())
    over.frame = {
        .rows = frame.at("rows"), .lower = bound(frame.at("lower")), .upper = bound(frame.at("upper"))};
  return over;
}

ExpressionNode subquery_node(const Request& request, const Json& node) {
  using enum Subquery::Kind;
  const Json& form = node.at("form");
  return ast::Subquery{.kind = form == "scalar" ? Scalar : (form == "exists" ? Exists : In),
                       .query = request.relation(node.at("query"))};
}

ExpressionNode expression_node(const Request& request, const Json& node) {
  const std::string kind = node.at("kind");
  if (kind == "name") return name_node(request, node);
  if (kind == "literal") return literal_node(request, node);
  if (kind == "function") return function_node(request, node);
  if (kind == "alias") return ast::Alias{.names = node.at("names"), .metadata = node.value("metadata", "")};
  if (kind == "cast")
    return ast::Cast{.type = type_from_json(node.at("type")), .is_try = is_true(node, "is_try")};
  if (kind == "sort")
    return SortKey{.ascending = node.at("ascending"), .nulls_first = node.at("nulls_first")};
  if (kind == "regex")
    return ast::Star{.frame = request.plan(node.at("frame")), .pattern = node.at("pattern")};
  if (kind == "ordinal") return ast::Ordinal{node.at("position")};
  if (kind == "extract") return ast::Extract{};
  if (kind == "update_field")
    return ast::UpdateField{sql::parse_column_name(node.at("field").get<std::string>())};
  if (kind == "over") return over_node(request, node);
  if (kind == "lambda") return ast::Lambda{node.at("parameters")};
  if (kind == "subquery") return subquery_node(request, node);
  if (kind == "python") return PythonCall{request.function(node.at("function"))};
  not_supported(fmt::format("the expression {}", kind));
}

// An integer past 64 bits is parsed as a double, and the JSON library casts a double to an integer unchecked.
// Only a field's metadata has a use for one that no index or count could hold.
void refuse_wild_numbers(const Json& value) {
  if (value.is_number_float() && (value <= -1 || value > INT32_MAX))
    fail(ErrorClass::IllegalArgument, "", fmt::format("The argument {} is out of range.", value.dump()));
  if (!value.is_structured()) return;
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (value.is_array() || item.key() != "metadata") refuse_wild_numbers(*item);
  }
}

bool has_right_shape(const ast::Expression& expression) {
  const std::size_t children = expression.children.size();
  const auto is_sort_key = [](const ast::ExpressionPtr& key) { return key->as<SortKey>() != nullptr; };
  return std::visit(
      Overloaded{
          [](const ast::Function&) { return true; },
          [](const PythonCall& call) {
            return call.function->kind <= PythonFunction::Kind::GroupedAggregate;
          },
          [&](const ast::Alias& alias) { return children == 1 && !alias.names.empty(); },
          [&](const ast::Cast&) { return children == 1; },
          [&](const SortKey&) { return children == 1; },
          [&](const ast::Lambda&) { return children == 1; },
          [&](const ast::Over& over) {
            return children == 1 && std::ranges::all_of(over.order_by, is_sort_key);
          },
          [&](const ast::Extract&) { return children == 2; },
          [&](const ast::UpdateField&) { return children == 1 || children == 2; },
          [&](const ast::Subquery& query) { return (children > 0) == (query.kind == Subquery::Kind::In); },
          [&](const auto&) { return children == 0; },
      },
      expression.node);
}

struct Extent {
  int depth = 1;
  std::int64_t size = 1;  // With a part that is used twice counted twice.
};

Extent extent_over(const Json& children, const std::vector<Extent>& known) {
  Extent extent;
  for (const Json& child : children) {
    extent.depth = std::max(extent.depth, known.at(child).depth + 1);
    extent.size += known.at(child).size;
  }
  return extent;
}

// The parser could watch the depth, but with a callback it takes the square of an array's length.
bool nests_too_deeply(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= kDeepestMessage; ++at) {
    const char letter = json[at];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (letter == '\\') ++at;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return depth > kDeepestMessage;
}

}  // namespace

std::optional<Json> parse_message(std::string_view text) {
  if (nests_too_deeply(text)) return std::nullopt;
  Json message = Json::parse(text, nullptr, false);
  if (!message.is_object()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(message));
}

void require_shape(bool holds, std::string_view what) {
  if (!holds) fail(ErrorClass::IllegalArgument, "", fmt::format("Python sent a malformed {}.", what));
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

bool is_true(const Json& object, std::string_view key) { return member(object, key) == true; }

Request::Request(const Json& message, std::string_view payload, const Handles& handles, const Conf& conf)
    : message_(message), payload_(payload), handles_(handles) {
  refuse_wild_numbers(message);
  std::vector<Extent> extents;
  for (const Json& node : member(message, "expressions")) {
    Extent extent = extent_over(member(node, "children"), extents);
    limits::check(extent.size, limits::kExpressionSize, "parts in an expression");
    ast::ExpressionPtr expression = decode_expression(node, conf);
    if (extent.depth > limits::kExpressionDepth && ast::is_connective(*expression)) {
      expression = ast::rebalanced(expression);
      extent.depth = ast::depth_of(*expression);
    }
    limits::check(extent.depth, limits::kExpressionDepth, "levels of nesting in an expression");
    extents.push_back(extent);
    expressions_.push_back(std::move(expression));
  }
}

ast::ExpressionPtr Request::decode_expression(const Json& node, const Conf& conf) const {
  if (node.at("kind") == "sql") return sql::parse_expression(node.at("text").get<std::string>(), conf);
  OriginPtr origin;
  if (const Json& place = member(node, "origin"); !place.is_null())
    origin =
        std::make_shared<const Origin>(Origin{.call = place.at(0), .file = place.at(1), .line = place.at(2)});
  const ast::ExpressionPtr decoded =
      ast::make_expression(expression_node(*this, node), expressions(member(node, "children")), origin);
  require_shape(has_right_shape(*decoded), node.at("kind").get<std::string>());
  return decoded;
}

const Json& Request::operator[](std::string_view key) const { return member(message_, key); }

std::string Request::text(std::string_view key) const { return (*this)[key]; }

bool Request::flag(std::string_view key) const { return is_true(message_, key); }

PlanPtr Request::plan() const { return handles_.plans.at((*this)["plan"]); }

PlanPtr Request::plan(const Json& handle) const {
  return handle.is_null() ? nullptr : handles_.plans.at(handle);
}

std::shared_ptr<const PythonFunction> Request::function(const Json& handle) const {
  return handles_.functions.at(handle);
}

ast::ExpressionPtr Request::expression(const Json& index) const {
  return index.is_null() ? nullptr : expressions_.at(index);
}

ast::ExpressionPtr Request::needed_expression(const Json& index) const {
  require_shape(!index.is_null(), "expression");
  return expression(index);
}

ast::Expressions Request::expressions(const Json& indexes) const {
  ast::Expressions found;
  for (const Json& index : indexes) found.push_back(needed_expression(index));
  return found;
}

}  // namespace firedrill::sim
