#pragma once

#include <string>

#include "engine/base/conf.hpp"
#include "engine/column/column.hpp"

// Files whose schemas differ from the table's, or from each other's.
namespace firedrill {

// A stored column as the `wanted` type: numbers widen, and a struct's fields go by name. Throws
// FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH, which names `column` and `path`, where Spark's reader
// does.
Column read_as(const Column& stored, const DataType& wanted, const std::string& column,
               const std::string& path, const Conf& conf);

// Of two struct types, for mergeSchema. Throws CANNOT_MERGE_SCHEMAS.
DataType merge_schemas(const DataType& first, const DataType& second, const Conf& conf);

}  // namespace firedrill
