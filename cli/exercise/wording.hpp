#pragma once

#include <string>

#include "lab/exercise/examiner.hpp"
#include "viz/terminal/report.hpp"

// An exercise as a student sees it. Text from its author is not yet made printable.
namespace firedrill::cli {

// Both leave out whatever gives the cause away, the title included.
std::string evidence_text(lab::Examiner& examiner, const viz::Screen& screen = {},
                          const viz::Selection& selection = {});
std::string evidence_page(lab::Examiner& examiner);

std::string points_text(double points);                    // "1 point"
std::string question_text(const lab::Question& question);  // With its choices, or the rules for its fix.
std::string answer_form(lab::Examiner& examiner, const lab::Question& question);  // "a size, such as 52 GB"

// The tasks whose program a fix may replace, each as the keys that lead to it: {} for `program`, else {JOB,
// TASK}.
std::vector<std::vector<std::string>> changeable_programs(const lab::Exercise& exercise,
                                                          const lab::FixQuestion& fix);

// The right answer, and why each choice or false fix is what it is.
std::string explanation_text(lab::Examiner& examiner, const lab::Question& question);

}  // namespace firedrill::cli
