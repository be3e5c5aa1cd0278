#pragma once

#include "sim/scenario/data/column_reader.hpp"

namespace firedrill::sim {

// A column that a SQL expression computes from the `earlier` columns of the same row.
Generator sql_column(const yaml::Node& text, const GeneratedRows& earlier);

}  // namespace firedrill::sim
