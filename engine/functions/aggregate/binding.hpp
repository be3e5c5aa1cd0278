#pragma once

#include <functional>
#include <memory>

#include "engine/expr/aggregate_function.hpp"
#include "engine/functions/registry.hpp"

// What the aggregate functions are declared with.
namespace firedrill::aggregates {

using enum TypeKind;
using Growth = AggregateFunction::Growth;
using Binder = std::function<ExprPtr(CallSite&)>;

struct Definition {
  DataType result;
  bool nullable = true;
  Schema buffers;
  std::function<std::unique_ptr<Accumulator>()> start;
  bool keeps_objects = false;
  bool order_matters = false;
  Growth growth = Growth::None;
  std::string variant;
  std::string spelling;  // Its column's name, where that is not the call over its present arguments.
};
// The call over the site's present arguments.
ExprPtr bind_aggregate(const CallSite& site, Definition definition);

void refuse_within_group(const CallSite& site);
// To its own type if it is a number or an ANSI interval, else to double.
void coerce_to_quantity(CallSite& site, std::size_t index);
void require_ordering(const CallSite& site, std::size_t index);
// The IGNORE NULLS clause, or else the optional constant argument at `index`, which is then removed.
bool take_ignore_nulls(CallSite& site, std::size_t index);

// Of any type that is held as a number; a decimal gives its unscaled value.
Column to_doubles(const Column& column);

void add_sums(FunctionRegistry& registry);
void add_extremes(FunctionRegistry& registry);
void add_statistics(FunctionRegistry& registry);
void add_collections(FunctionRegistry& registry);
void add_percentiles(FunctionRegistry& registry);
void add_approximate_percentile(FunctionRegistry& registry);
void add_approximate_count(FunctionRegistry& registry);
void add_window_functions(FunctionRegistry& registry);
void add_hashes(FunctionRegistry& registry);

}  // namespace firedrill::aggregates
