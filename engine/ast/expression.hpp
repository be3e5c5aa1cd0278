#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/expr/expr.hpp"

// Expressions as users write them, in SQL or through the DataFrame API. The analyzer resolves them.
namespace firedrill::ast {

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPtr>;
struct Relation;
using RelationPtr = std::shared_ptr<const Relation>;
using Path = std::vector<std::string>;

struct Literal {
  Column value;
};

// A column, a field within one, a lambda's parameter, or a bare current_date.
struct Name {
  Path parts;
  PlanPtr frame;  // For df["a"] and df.a: the column is this frame's, whatever else has the name.
};

struct Star {
  Path qualifier;  // A table or a struct.
  std::vector<Path> except;
  PlanPtr frame;
  std::string pattern;  // colRegex: only the columns whose names match.
};

// 1-based place in the select list, in GROUP BY and ORDER BY. df.orderBy(2) has it too.
struct Ordinal {
  int position;
};

// Children: the arguments. Operators are functions too: "+", "and", "=", "in", "when", "like".
// The analyzer itself handles count(*), struct(...) field names, grouping, grouping_id and window.
struct Function {
  std::string name;
  bool distinct = false;
  std::optional<bool> ignore_nulls;
  ExpressionPtr filter;
  Expressions within_group;  // SortKeys.
};

struct Cast {
  DataType type;
  bool is_try = false;
};

struct Alias {
  std::vector<std::string> names;  // Several for a generator.
  std::string metadata;
};

using firedrill::SortKey;

// Children: an array, map or struct, and the index, key or field name. `a[0]`, `f(x).field`.
struct Extract {};

// withField (children: the struct and the value) and dropFields (only the struct).
struct UpdateField {
  Path field;
};

struct Bound {
  FrameBound kind = FrameBound::CurrentRow;
  ExpressionPtr offset;  // Constant; towards later rows unless `preceding`. It may be negative.
  bool preceding = false;
};
struct Frame {
  bool rows = true;
  Bound lower;
  Bound upper;
};
// Its one child is the function. The parser has already replaced named windows.
struct Over {
  Expressions partition_by;
  Expressions order_by;  // SortKeys.
  std::optional<Frame> frame;
};

// Its one child is the body.
struct Lambda {
  std::vector<std::string> parameters;
};

// Children: for In, the values that are looked up.
struct Subquery {
  firedrill::Subquery::Kind kind;
  RelationPtr query;
};

using firedrill::PythonCall;

struct Expression {
  using Node = std::variant<Literal, Name, Star, Ordinal, Function, Cast, Alias, SortKey, Extract,
                            UpdateField, Over, Lambda, Subquery, PythonCall>;
  Node node;
  Expressions children;
  OriginPtr origin;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
};

inline ExpressionPtr make_expression(Expression::Node node, Expressions children = {},
                                     OriginPtr origin = {}) {
  return std::make_shared<const Expression>(std::move(node), std::move(children), std::move(origin));
}

}  // namespace firedrill::ast
