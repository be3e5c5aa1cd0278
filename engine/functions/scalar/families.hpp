#pragma once

#include "engine/functions/scalar/binding.hpp"

namespace firedrill::scalars {

void add_arithmetic(FunctionRegistry& registry);
void add_comparisons(FunctionRegistry& registry);
void add_conditionals(FunctionRegistry& registry);
void add_bitwise(FunctionRegistry& registry);

}  // namespace firedrill::scalars
