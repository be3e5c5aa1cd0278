#pragma once

#include <memory>
#include <string>

#include "engine/io/text/parse_mode.hpp"
#include "engine/io/text/record_source.hpp"

namespace firedrill {

// Parses a split's records into batches. It applies the parse mode and the pushed filters, and logs the work.
// The parser gives the split's columns but for the one named `corrupt_column`.
StreamPtr parse_records(OpenSplit split, RecordSourcePtr records, std::unique_ptr<RecordParser> parser,
                        std::string corrupt_column);

}  // namespace firedrill
