#pragma once

#include <span>

#include "engine/column/batch.hpp"

namespace firedrill {

struct RowRange {
  const Batch* batch;
  RowIndex begin;
  RowIndex end;
};

// As concat() of their slices, but with no allocation for each range: a reducer reads a few rows from each
// of hundreds of map tasks. At least one.
Batch gather_ranges(std::span<const RowRange> ranges);

}  // namespace firedrill
