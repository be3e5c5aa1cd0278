#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/expr/expr.hpp"
#include "sim/scenario/data/draws.hpp"
#include "sim/scenario/data/shape.hpp"

namespace firedrill::sim {

// One column, as a pure function of the row. Tasks call it from several threads.
struct Generator {
  DataType type;
  std::function<Column(RowIds rows)> values;  // With their spread.
  // Optional. Two rows that enclose the values of [first, first + count).
  std::function<Column(std::int64_t first, std::int64_t count)> min_max;
  std::int64_t steps = 1;  // How many columns are made on the way to this one.
};

// What a column's values depend on, besides its description.
struct ColumnSite {
  Shape shape;
  RandomStream random;
  std::optional<double> zipf;  // Draws favour the first values, with this exponent.
};

// Bigints that count from `start` at full size. A row of a scaled table has one value of its block, so that
// ranges and remainders keep their shares. Each of the `pinned` values exists if it does at full size.
Generator sequence_column(const ColumnSite& site, std::int64_t start, const Integers& pinned);

// `count` values, `step` apart, of a type that from_integers() takes.
Generator stepped_column(const ColumnSite& site, const DataType& type, std::int64_t first, std::int64_t step,
                         std::int64_t count);
Generator uniform_double_column(const ColumnSite& site, double least, double most);
Generator normal_column(const ColumnSite& site, double mean, double deviation, bool whole);
Generator choice_column(const ColumnSite& site, const Column& options, std::vector<double> weights);
Generator text_column(const ColumnSite& site, std::int64_t shortest, std::int64_t longest);

// The values of random rows of another table's column.
Generator reference_column(const ColumnSite& site, const Generator& parent, const Shape& parent_shape);

// `attributes` name the `inputs` in the expression.
Generator computed_column(const ExprPtr& expression, const Exprs& attributes, std::vector<Generator> inputs);

Generator with_type(Generator column, const DataType& type);
Generator with_nulls(Generator column, RandomStream random, double share);

}  // namespace firedrill::sim
