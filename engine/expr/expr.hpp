#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/base/error.hpp"
#include "engine/column/column.hpp"

// Resolved expressions: every name is bound and every type known. What users write is in engine/ast.
namespace firedrill {

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;

class Plan;
using PlanPtr = std::shared_ptr<const Plan>;

struct ScalarFunction;
class AggregateFunction;
class WindowFunction;
class PythonFunction;

// Identifies a column across plans, whatever it is called.
enum class ColumnId : std::int64_t {};
// Counted for each thread. A session stays on one thread, so its ids are the same in every run.
ColumnId new_column_id();

struct Literal {
  Column value;  // One row.
};

// A column of the input, or a lambda's parameter.
struct Attribute {
  ColumnId id;
  std::string name;
  std::vector<std::string> qualifier;  // The table or alias that it can be reached through.
  std::string metadata;                // As in Field.
};

// Names its one child, and makes it a new column.
struct Alias {
  ColumnId id;
  std::string name;
  std::string metadata;
};

// A function, operator or cast over its children. The optimizer knows some by name: see build.hpp.
struct Call {
  std::string name;
  std::shared_ptr<const ScalarFunction> function;
};

// An argument of a higher-order function. Its one child is the body.
struct Lambda {
  Exprs parameters;  // Attributes.
};

// Children: the arguments, then the FILTER condition if there is one.
struct AggregateCall {
  std::string name;
  std::shared_ptr<const AggregateFunction> function;
  bool distinct = false;
  bool has_filter = false;
};

// A function that only a window can compute, such as rank or lag.
struct WindowCall {
  std::string name;
  std::shared_ptr<const WindowFunction> function;
};

enum class FrameBound { UnboundedPreceding, Offset, CurrentRow, UnboundedFollowing };

// `function OVER (...)`. The partitioning and order belong to the Window plan node that holds it.
// Children: an AggregateCall or WindowCall, then one for each bound that is an Offset. In a row frame that is
// a long literal, negative for PRECEDING. In a range frame it is the bound itself, computed from the row's
// sort key and of that key's type: `day - 1`.
struct Windowed {
  bool rows = true;  // Else a range frame.
  FrameBound lower = FrameBound::UnboundedPreceding;
  FrameBound upper = FrameBound::UnboundedFollowing;
};

// explode and its kin. The one child is an array of structs, each of which becomes a row.
struct GeneratorCall {
  std::string name;
  bool outer = false;  // An empty or NULL array gives one row of NULLs.
};

// Orders rows by its one child.
struct SortKey {
  bool ascending = true;
  bool nulls_first = true;
};

// Children: for In, the values that are looked up.
struct Subquery {
  enum class Kind { Scalar, Exists, In };
  Kind kind;
  PlanPtr plan;
};

// Inside a subquery, a column of the query around it.
struct OuterReference {
  ColumnId id;
  std::string name;
};

struct PythonCall {
  std::shared_ptr<const PythonFunction> function;
};

struct Expr {
  using Node = std::variant<Literal, Attribute, Alias, Call, Lambda, AggregateCall, WindowCall, Windowed,
                            GeneratorCall, SortKey, Subquery, OuterReference, PythonCall>;
  Node node;
  Exprs children;
  DataType type;
  bool nullable = true;
  OriginPtr origin;
  // How it was written, where that is not what it computes: nvl(a, b) for a coalesce. Used only to name
  // columns, and dropped when the children change.
  std::function<std::string()> spelling;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(node);
  }
  [[nodiscard]] bool is_call(std::string_view name) const { return is<Call>() && as<Call>()->name == name; }
};

inline ExprPtr make_expr(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }

// For an Attribute or an Alias.
ColumnId id_of(const ExprPtr& named);
const std::string& name_of(const ExprPtr& named);
ExprPtr attribute_of(const ExprPtr& named);  // The column as the plan above sees it.
Exprs attributes_of(const Exprs& named);
Schema schema_of(const Exprs& named);

}  // namespace firedrill
