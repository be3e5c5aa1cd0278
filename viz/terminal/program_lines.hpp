#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// The program's source, with what each line did: recorded a step, started jobs, or failed.
std::string program_lines_text(const sim::Program& program, const sim::AttemptRecord& attempt);

}  // namespace firedrill::viz
