#pragma once

#include <string_view>

// The files under viz/html/assets, joined. The scripts share one scope.
namespace firedrill::viz {

std::string_view page_style();
std::string_view page_script();

}  // namespace firedrill::viz
