#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/io/file_system.hpp"

// Parquet files at lesson scale: rows without bytes, under the footer that the full-size file would have.
namespace firedrill {

// What one column costs in a Parquet file.
struct ColumnCost {
  Bytes fixed;  // For each row group: page headers, and a dictionary that does not grow with the rows.
  Bytes per_1024_rows;
};
using ColumnCosts = std::vector<ColumnCost>;

// Encodes the first few thousand rows of `sample`. It takes about a millisecond, so measure once a table.
ColumnCosts measure_parquet(const Schema& schema, const Batch& sample, std::string_view codec = "snappy");

// Rows [first, first + count) of a file, with the columns that `fields` index. `count` is at most kBatchRows.
// Tasks call it from several threads.
using RowSource =
    std::function<Batch(std::int64_t first, std::int64_t count, std::span<const std::size_t> fields)>;

struct VirtualRows {
  Schema schema;
  ColumnCosts costs;
  std::int64_t rows = 0;  // Those that exist.
  Weights weights;        // As `read` gives them.
  RowSource read;
  // Optional. Two rows that enclose the field's values in [first, first + count), if that is cheap to tell.
  // Filters skip a row group by them.
  std::function<std::optional<Column>(std::size_t field, std::int64_t first, std::int64_t count)> min_max;
};

// Cuts the rows into row groups of 128 MiB at full size. It reads no row.
std::shared_ptr<const ColumnarFile> virtual_parquet_file(VirtualRows rows);
// The same for rows that are at hand, which it measures and takes the minima and maxima of.
std::shared_ptr<const ColumnarFile> virtual_parquet_file(const Schema& schema, const Batch& rows,
                                                         std::string_view codec = "snappy");

}  // namespace firedrill
