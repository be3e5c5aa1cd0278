#pragma once

#include <string_view>

#include "sim/scenario/input_error.hpp"

namespace firedrill::sim::yaml {

// Rejects what the parser stopped at, with the fix that the text around that place suggests.
[[noreturn]] void reject_syntax(std::string_view text, Place place, std::string_view problem);

}  // namespace firedrill::sim::yaml
