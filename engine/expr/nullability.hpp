#pragma once

#include "engine/expr/scalar_function.hpp"

namespace firedrill {

// Whether a call of `function` over these arguments may be NULL.
bool call_is_nullable(const ScalarFunction& function, const Exprs& arguments);

}  // namespace firedrill
