#pragma once

#include <memory>

#include "engine/io/file_system.hpp"

namespace firedrill {

// How stored types become Spark's, from the settings of these names under `spark.sql.parquet`.
struct ParquetTypeRules {
  bool binary_as_string = false;
  bool infer_timestamp_ntz = true;
  bool nanos_as_long = false;  // Under `spark.sql.legacy.parquet`.
};

// Reads the footer of a file's bytes, or gives its virtual file. Throws SparkError if it is not Parquet.
std::shared_ptr<const ColumnarFile> open_parquet(const FileContent& content, ParquetTypeRules rules = {});

}  // namespace firedrill
