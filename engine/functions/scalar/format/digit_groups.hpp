#pragma once

#include <algorithm>
#include <string>

namespace firedrill::scalars {

// Puts commas into the whole part of an unsigned number.
inline std::string with_digit_groups(std::string number, std::size_t size = 3) {
  for (std::size_t at = std::min(number.find('.'), number.size()); at > size;) number.insert(at -= size, ",");
  return number;
}

}  // namespace firedrill::scalars
