#pragma once

#include <span>

#include "engine/column/column.hpp"
#include "sim/scenario/yaml/node.hpp"

// The values and types that a scenario writes, as the engine's.
namespace firedrill::sim {

DataType read_type(const yaml::Node& node);

// Bigint, double or boolean if all the scalars that are not null look like one and have no quotes. Else
// string.
DataType infer_type(std::span<const yaml::NodePtr> scalars);

// A column of one row. Rejects what an ANSI cast of the text would.
Column read_value(const yaml::Node& node, const DataType& type);

// As an ANSI cast. Throws SparkError.
Column converted(const Column& values, const DataType& type);

// Of a type whose values are whole numbers underneath: days, microseconds, a decimal's digits.
Column from_integers(const DataType& type, std::span<const std::int64_t> integers);

}  // namespace firedrill::sim
