#pragma once

#include "engine/column/batch.hpp"

namespace firedrill {

// What the rows take in Spark's in-memory columnar format, at full size, in batches of `batch_rows`.
// Each column gets the best of Spark's encodings, as measured on the first batch.
Bytes cached_size(std::span<const Batch> rows, std::int64_t batch_rows);

}  // namespace firedrill
