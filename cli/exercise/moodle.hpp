#pragma once

#include <string>

#include "lab/exercise/examiner.hpp"

namespace firedrill::cli {

// One student's version as a category of Moodle questions. A fix becomes an essay, to be marked by `grade`.
std::string moodle_category(lab::Examiner& examiner);
std::string moodle_quiz(const std::string& categories);

}  // namespace firedrill::cli
