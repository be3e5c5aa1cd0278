#pragma once

#include <string>

#include "viz/terminal/report.hpp"

namespace firedrill::viz {

// Commands, one a line: first to look closer, and then to try a fix.
std::string next_steps_text(const sim::Record& record, const Focus& focus, const Caption& caption,
                            const ReportOptions& options);

}  // namespace firedrill::viz
