#pragma once

#include <span>
#include <string>

#include "sim/record/record.hpp"
#include "viz/caption.hpp"

// One self-contained HTML page that works offline.
namespace firedrill::viz {

struct Exhibit {
  const sim::Record* record = nullptr;
  Caption caption;
};

// With several, the page also compares them side by side.
std::string html_page(std::span<const Exhibit> exhibits, Spoilers spoilers = Spoilers::Shown);
std::string html_page(const sim::Record& record, const Caption& caption, Spoilers spoilers = Spoilers::Shown);

}  // namespace firedrill::viz
