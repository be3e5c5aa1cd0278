#pragma once

#include <string_view>

#include "engine/io/file_format.hpp"

namespace firedrill {

inline constexpr Bytes kRowGroupSize = mebibytes(128);

OutputFormat prepare_parquet_write(const Schema& schema, const Options& options, const Conf& conf);

// What each column of `rows` takes up in one row group.
struct EncodedColumn {
  Bytes dictionary;
  Bytes pages;
};
std::vector<EncodedColumn> encoded_sizes(const Schema& schema, const Batch& rows, std::string_view codec,
                                         bool use_dictionary);

}  // namespace firedrill
