#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sim/scenario/data/generators.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::sim {

// Rows of a table that share one description, column by column.
struct GeneratedRows {
  Shape shape;
  Schema schema;
  std::vector<Generator> columns;

  [[nodiscard]] Batch read(std::int64_t first, std::int64_t count, std::span<const std::size_t> fields) const;
  [[nodiscard]] Batch read(std::int64_t first, std::int64_t count) const;  // All columns.
  [[nodiscard]] std::size_t field_named(const yaml::Node& name) const;     // Rejects an unknown one.
};

// What a column's description may draw on.
struct ColumnScope {
  const GeneratedRows& earlier;  // The columns above it.
  RandomStream random;
  std::int64_t rows_before = 0;  // At full size, in the table's older files. A sequence goes on from there.
  Integers pinned;
  std::optional<DataType> default_type;
  std::function<const GeneratedRows&(const yaml::Node& data)> find_table;
};

Generator read_column(const yaml::Node& description, const ColumnScope& scope);
// NULLs in place of a column with a mistake, so that what uses it can still be checked.
Generator unread_column(const ColumnScope& scope);

}  // namespace firedrill::sim
