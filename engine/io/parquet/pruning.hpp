#pragma once

#include <map>

#include "engine/expr/expr.hpp"
#include "engine/io/file_system.hpp"

namespace firedrill {

// False if the row group's statistics or dictionaries show that `filter` is true for none of its rows.
// `fields` finds the filter's columns in the footer; it holds only those that are stored under their own
// type.
bool may_match(const ExprPtr& filter, const ColumnarFile& file, std::size_t row_group,
               const std::map<ColumnId, std::size_t>& fields);

}  // namespace firedrill
