#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "lab/exercise/grading.hpp"

namespace firedrill::cli {

// The last two hold one submission.
inline constexpr std::array<std::string_view, 6> kMarkFormats{"text",  "json",       "csv",
                                                              "junit", "gradescope", "prairielearn"};

std::string marks_text(std::string_view format, const lab::Exercise& exercise,
                       std::span<const lab::Graded> results);

}  // namespace firedrill::cli
