#pragma once

#include "engine/functions/call_site.hpp"

// What the string functions of the same names hand on when their arguments are arrays.
namespace firedrill {

ExprPtr bind_array_concat(CallSite& site);
ExprPtr bind_array_reverse(CallSite& site);

}  // namespace firedrill
