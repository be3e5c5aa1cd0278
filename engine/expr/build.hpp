#pragma once

#include <string>
#include <string_view>

#include "engine/base/conf.hpp"
#include "engine/expr/expr.hpp"

// Makes resolved expressions.
//
// Rules recognise these calls by name: "and", "or", "not", "=", "<=>", "<", "<=", ">", ">=", "isnull",
// "isnotnull", "in" (the value, then the list), "coalesce", "when" (pairs of condition and value, then the
// else value if any), "cast", "try_cast", "+", "-", "*", "/", "%" and "get_field". `a != b` is not(a = b).
namespace firedrill {

ExprPtr literal(Column value);
ExprPtr null_literal(const DataType& type = {});
ExprPtr boolean_literal(bool value);
ExprPtr integer_literal(std::int32_t value);
ExprPtr long_literal(std::int64_t value);
ExprPtr double_literal(double value);
ExprPtr string_literal(std::string_view value);

ExprPtr new_attribute(const Field& field);
Exprs new_attributes(const Schema& schema);
ExprPtr alias(ExprPtr child, std::string name, ColumnId id = new_column_id());
ExprPtr sort_key(ExprPtr child, SortKey order = {});
ExprPtr with_nullability(const ExprPtr& expr, bool nullable);

// Binds a built-in function or operator, with its implicit casts. Throws Spark's analysis errors.
ExprPtr call(std::string_view name, Exprs arguments, const Conf& conf = {});
ExprPtr get_field(const ExprPtr& parent, std::size_t index);  // Of a struct.

ExprPtr conjunction(const Exprs& conditions);  // Null if there are none.
Exprs conjuncts(const ExprPtr& condition);     // The reverse.

}  // namespace firedrill
