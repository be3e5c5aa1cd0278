#pragma once

#include <string>
#include <vector>

#include "engine/column/batch.hpp"

// Spark's row format. Every size that Spark shuffles, spills or broadcasts is a size in this format.
namespace firedrill {

// Of each row. A value that stands for a larger one (see bulk_of) counts at its full size; weights do not
// count.
std::vector<std::int64_t> unsafe_row_sizes(const Batch& batch);
// Of all rows, at full size.
Bytes unsafe_row_bytes(const Batch& batch);

void append_unsafe_row(std::string& out, std::span<const Column> columns, std::int64_t row);
Column to_unsafe_rows(const Batch& batch);  // One binary for each row.

// As Java's BigInteger.toByteArray(): the shortest big-endian two's complement.
std::string big_integer_bytes(Int128 value);

}  // namespace firedrill
