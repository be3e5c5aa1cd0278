#pragma once

#include <span>
#include <string>

#include "engine/io/file_table.hpp"

namespace firedrill {

// Reads CSV or JSON from texts, one record each, in place of the request's paths. It runs on the driver, at
// once.
Table parse_texts(ReadRequest request, std::span<const std::string> texts, const Conf& conf);

}  // namespace firedrill
