#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/column/column.hpp"

namespace firedrill::lab {

// Called wherever a document has a number in place of an array. It gives the items, in any number of arrays.
using NextArray = std::function<void(const std::function<void(std::string_view)>& sink)>;

// A JSON document of objects, arrays, strings, numbers and booleans, as a column of one row. Its type is
// that of `specimen`, a document of the same form, which shows what nulls and empty arrays stand for.
// Each field named `*_ms` gets a twin without the suffix, in which numbers are intervals.
Column json_column(const std::string& document, const std::string& specimen, const NextArray& next_array);

}  // namespace firedrill::lab
