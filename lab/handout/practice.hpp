#pragma once

#include <expected>
#include <filesystem>
#include <string>

#include "lab/exercise/examiner.hpp"

namespace firedrill::lab {

inline constexpr std::string_view kPracticeFile = "scenario.yaml";

// Fills a new folder with a scenario to try fixes on. It has no exercise, variant, expectation or injected
// event: the fault is in its data and settings. It is then run, and fails with the reason unless it shows the
// original's symptom.
std::expected<void, std::string> write_practice_scenario(Examiner& examiner,
                                                         const std::filesystem::path& folder);

}  // namespace firedrill::lab
