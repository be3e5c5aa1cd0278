#include "engine/functions/scalar/families.hpp"

namespace firedrill {

void add_scalar_functions(FunctionRegistry& registry) {
  using namespace scalars;
  registry.begin_family("Arithmetic");
  add_arithmetic(registry);
  registry.begin_family("Comparisons and logic");
  add_comparisons(registry);
  registry.begin_family("Conditions and NULLs");
  add_conditionals(registry);
  registry.begin_family("Bits");
  add_bitwise(registry);
}

}  // namespace firedrill
