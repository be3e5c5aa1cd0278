#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// The attempt's program, with each line marked lazy or action. Of a long one, unless `whole`, only the marked
// lines.
std::string program_lines_text(const sim::AttemptRecord& attempt, bool whole, std::size_t width);

// The traceback, and the line that recorded the failing step if that is another.
std::string error_text(const sim::AttemptRecord& attempt);

}  // namespace firedrill::viz
