#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/column/batch.hpp"

// Columns as they travel to and from Python, whose side is python/_firedrill/wire.py.
//
// A column is a run of buffers, each behind its length in 8 bytes. The first has a byte for each row, 1 for
// NULL, or is empty. Then come fixed-width values; or 64-bit offsets from 0 and the bytes of strings; or such
// offsets and the child columns of arrays and maps; or a struct's fields. Python reads this with its
// standard library alone, which starts ten times faster than pyarrow.
namespace firedrill::sim {

std::string encode_batch(const Batch& batch);
Batch decode_batch(const Schema& schema, std::int64_t rows, std::string_view bytes);  // Throws SparkError.

}  // namespace firedrill::sim
