#pragma once

#include "engine/column/column.hpp"

// Values as 64-bit words, so that one loop sorts or groups most types.
namespace firedrill {

bool fits_word(const DataType& type);

// Longs that order and equal each other as the values do. Integers and unscaled decimals keep their value.
Column to_words(const Column& column);
// The reverse, for all but floating-point types.
Column from_words(const Column& words, const DataType& type);

// As Spark groups them: with one NaN and no -0.0, at every depth.
Column normalize_floats(const Column& column);

}  // namespace firedrill
