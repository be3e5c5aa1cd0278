#pragma once

#include <span>
#include <vector>

#include "engine/column/column.hpp"

// Spark's hashes of rows. Each column's hash seeds the next, and a NULL changes nothing.
namespace firedrill {

std::vector<std::int32_t> murmur3_rows(std::span<const Column> columns, std::int64_t rows);
std::vector<std::int64_t> xxhash64_rows(std::span<const Column> columns, std::int64_t rows);

}  // namespace firedrill
