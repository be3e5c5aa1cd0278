#pragma once

#include <cstdint>

#include "engine/base/error.hpp"

namespace firedrill {

// For a position that counts from 1 at the start, and from -1 at the end.
inline void refuse_index_zero(std::int64_t index) {
  if (index != 0) return;
  fail(ErrorClass::Runtime, "INVALID_INDEX_OF_ZERO",
       "The index 0 is invalid. An index shall be either < 0 or > 0 (the first element has index 1).");
}

}  // namespace firedrill
