#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/conf.hpp"
#include "engine/column/column.hpp"

// The names of partition folders, "day=2024-03-01", and the values in them.
namespace firedrill {

// NULL and empty text share one folder.
std::string partition_folder(std::string_view column, std::optional<std::string_view> value);

struct PartitionFolder {
  std::string column;
  std::optional<std::string> value;
};
std::optional<PartitionFolder> parse_partition_folder(std::string_view name);  // None without a "=".

DataType infer_partition_type(const Column& texts);
// Throws if a text is not of the field's type.
Column partition_values(const Column& texts, const Field& field, const Conf& conf);

}  // namespace firedrill
