#pragma once

#include <string>

#include "sim/record/record.hpp"
#include "viz/caption.hpp"
#include "viz/focus.hpp"

// What went on around the tasks. Routine is left out unless `all`.
namespace firedrill::viz {

std::string cluster_text(const sim::Record& record, const sim::AttemptRecord& attempt);
std::string events_text(const sim::Record& record, const Focus& focus, Spoilers spoilers, bool all);
std::string init_scripts_text(const sim::Record& record, bool all);
std::string libraries_text(const sim::Record& record, const sim::AttemptRecord& attempt, bool all);
std::string notifications_text(const sim::Record& record, const sim::RunRecord* only);

}  // namespace firedrill::viz
