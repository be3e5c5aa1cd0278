#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/types/data_type.hpp"

// Types as DataType.json() writes them. Parquet files and the driver carry them in this form.
namespace firedrill {

nlohmann::ordered_json type_to_json(const DataType& type);
DataType type_from_json(const nlohmann::ordered_json& json);  // Throws SparkError.

}  // namespace firedrill
