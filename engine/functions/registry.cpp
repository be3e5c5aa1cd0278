#include "engine/functions/registry.hpp"

#include "engine/base/text.hpp"

namespace firedrill {

void FunctionRegistry::add(FunctionSpec spec) {
  const auto claim = [&](std::string_view name) {
    if (!by_name_.emplace(to_lower(name), entries_.size()).second) {
      invariant_broken("one function named " + std::string(name));
    }
  };
  claim(spec.name);
  for (const std::string_view name : spec.aliases) claim(name);
  entries_.push_back({family_, std::move(spec)});
}

const FunctionSpec* FunctionRegistry::find(std::string_view name) const {
  const auto found = by_name_.find(to_lower(name));
  return found == by_name_.end() ? nullptr : &entries_[found->second].spec;
}

const FunctionRegistry& builtin_functions() {
  static const FunctionRegistry registry = [] {
    FunctionRegistry functions;
    add_scalar_functions(functions);
    add_collection_functions(functions);
    add_aggregate_functions(functions);
    add_format_functions(functions);
    return functions;
  }();
  return registry;
}

ExprPtr bind_function(const FunctionSpec& spec, CallSite& site) {
  try {
    ExprPtr bound = spec.bind(site);
    if (bound->origin || !site.origin || bound->is<Attribute>()) return bound;
    Expr located = *bound;
    located.origin = site.origin;
    return make_expr(std::move(located));
  } catch (SparkError& error) {
    error.locate(site.origin);
    throw;
  }
}

}  // namespace firedrill
