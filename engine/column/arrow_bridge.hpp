#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/column/batch.hpp"

namespace arrow {
class Array;
class DataType;
class RecordBatch;
class Schema;
}  // namespace arrow

// Columns as Arrow arrays and back. Values are shared wherever the two layouts agree.
namespace firedrill {

std::shared_ptr<arrow::DataType> to_arrow(const DataType& type);
std::shared_ptr<arrow::Schema> to_arrow(const Schema& schema);
std::shared_ptr<arrow::Array> to_arrow(const Column& column);
std::shared_ptr<arrow::RecordBatch> to_arrow(const Schema& schema, const Batch& batch);

// The type that Spark gives such values. Throws not_supported if it has none.
DataType from_arrow(const arrow::DataType& type);
// `type` is from_arrow(array's type), but for names and nullability.
Column from_arrow(const arrow::Array& array, const DataType& type);

}  // namespace firedrill
