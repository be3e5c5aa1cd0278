#pragma once

#include <string>

#include "engine/ast/expression.hpp"

// The analysis errors that several places raise, and the ways in which messages quote things.
namespace firedrill::analysis {

std::string in_quotes(const ExprPtr& expr);
std::string in_quotes(const Exprs& exprs);  // With commas between.
std::string in_quotes(const DataType& type);
std::string qualified_name(const ExprPtr& column);  // `t`.`a`
std::string ordinal_name(std::size_t index);        // "first" for 0.

// Up to five of the columns, those nearest to `name` first.
std::string suggestions(const ast::Path& name, const Exprs& columns);
[[noreturn]] void fail_unresolved_column(const ast::Path& name, const Exprs& columns);
[[noreturn]] void fail_mismatch(std::string_view sub_condition, std::string_view text,
                                std::string_view detail);

[[noreturn]] void fail_nested_generator(std::string_view text);

// Refuses window functions, aggregates and generators in a clause that cannot compute them.
void refuse_windows(const ExprPtr& expr, std::string_view clause);
void refuse_aggregates(const ExprPtr& expr, std::string_view node_name);
void refuse_generators(const ExprPtr& expr);
void refuse_maps_in_set_operation(const Exprs& columns);
void require_orderable(const ExprPtr& sort_key);

}  // namespace firedrill::analysis
