#pragma once

#include <span>
#include <string>

#include "viz/html/page.hpp"
#include "viz/terminal/screen.hpp"

namespace firedrill::viz {

// A row for each variant, by its last run. Safe to print.
std::string variants_text(std::span<const Exhibit> exhibits, const Screen& screen);

}  // namespace firedrill::viz
