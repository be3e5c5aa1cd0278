#pragma once

#include <string>

#include "sim/record/record.hpp"

namespace firedrill::sim {

// The record as `--json` prints it, with its digest. Ends in a newline.
std::string record_json(const Record& record);

// As `diagnose --json` prints them.
std::string findings_json(const Record& record);

// 16 hex digits that change with anything that the simulation put in the JSON.
std::string record_digest(const Record& record);

}  // namespace firedrill::sim
