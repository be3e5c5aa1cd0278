#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// Each stage that ran, with the summary of its task metrics as the Spark UI has it. Of very many, only the
// slowest and those that failed.
std::string stages_text(const sim::ApplicationRecord& application);

}  // namespace firedrill::viz
