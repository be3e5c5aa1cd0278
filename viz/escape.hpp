#pragma once

#include <span>
#include <string>
#include <string_view>

// A user's text in other people's formats, where it must stay text.
namespace firedrill::viz {

// With its CRLF. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_row(std::span<const std::string> cells);
// For content and for attributes. What XML cannot hold becomes U+FFFD.
std::string xml_text(std::string_view text);

}  // namespace firedrill::viz
