#pragma once

#include <vector>

#include "sim/record/record.hpp"

namespace firedrill::lab {

// Why runs failed or were slow, most important first; nothing for healthy ones. It reads only what an
// engineer could see, and only what the record's JSON keeps, so a saved record gives the same findings.
std::vector<sim::Finding> diagnose(const sim::Record& record);

}  // namespace firedrill::lab
