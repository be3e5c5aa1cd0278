#pragma once

#include <cstdint>
#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// The application as an uncompressed Spark event log, which the History Server opens.
// `start_micros` is the record's.
std::string event_log(const sim::ApplicationRecord& application, std::int64_t start_micros);

}  // namespace firedrill::viz
