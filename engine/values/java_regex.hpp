#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

// A java.util.regex pattern in PCRE2's dialect, with its extended classes. None if Java would refuse what
// PCRE2 would take.
std::optional<std::string> pcre_pattern(std::string_view java);

}  // namespace firedrill
