#pragma once

#include <string>

#include "engine/column/column.hpp"

namespace firedrill::lab {

// A JSON document of objects, arrays, strings, numbers and booleans, as a column of one row. Its type is
// that of `specimen`, a document of the same form, which shows what nulls and empty arrays stand for.
// Each field named `*_ms` gets a twin without the suffix, in which numbers are intervals.
Column json_column(const std::string& document, const std::string& specimen);

}  // namespace firedrill::lab
