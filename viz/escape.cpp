#include "viz/escape.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::viz {

std::string csv_row(std::span<const std::string> cells) {
  std::string row;
  for (const std::string& cell : cells) {
    const bool is_formula = trim(cell).find_first_of("=+-@") == 0 && !sim::yaml::parse_number(cell);
    const bool needs_quotes = cell.find_first_of(",;\"\r\n\t") != std::string::npos;
    if (&cell != cells.data()) row += ',';
    if (needs_quotes) row += '"';
    if (is_formula) row += '\'';
    for (const char letter : cell) row.append(letter == '"' ? 2 : 1, letter);
    if (needs_quotes) row += '"';
  }
  return row + "\r\n";
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char32_t letter : utf8::decode(text)) {
    if (std::u32string_view(U"<>&\"'\t\n\r").contains(letter)) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      utf8::append(escaped, letter < ' ' || letter == 0xfffe || letter == 0xffff ? U'\ufffd' : letter);
    }
  }
  return escaped;
}

}  // namespace firedrill::viz
