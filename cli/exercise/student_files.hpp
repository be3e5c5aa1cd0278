#pragma once

#include <string>

#include "lab/exercise/examiner.hpp"

namespace firedrill::cli {

std::string ticket_markdown(lab::Examiner& examiner, bool has_scenario, bool has_hints);
std::string answer_template(lab::Examiner& examiner);  // A submission with every answer blank.

}  // namespace firedrill::cli
