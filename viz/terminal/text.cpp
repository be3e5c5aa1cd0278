#include "viz/terminal/text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::viz {
namespace {

bool steers_terminal(char32_t point) {
  const bool sets_direction = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return (point < 0x20 && point != '\n' && point != '\t') || (point >= 0x7F && point < 0xA0) ||
         sets_direction;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  for (const char32_t point : utf8::decode(text)) {
    const auto code = static_cast<unsigned>(point);
    if (!steers_terminal(point)) {
      utf8::append(safe, point);
    } else {
      safe += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return safe;
}

std::string metric_text(std::int64_t value, sim::Metric::Unit unit) {
  using enum sim::Metric::Unit;
  return unit == Milliseconds ? duration_text(value) : unit == Size ? size_text(value) : count_text(value);
}

std::vector<std::string> lines_of(std::string_view text) {
  if (text.empty()) return {};
  if (text.ends_with('\n')) text.remove_suffix(1);
  return split(text, '\n');
}

std::string indented(std::string_view text, int spaces) {
  std::string result;
  for (const std::string& line : lines_of(text)) {
    result.append(line.empty() ? 0 : spaces, ' ').append(line).append("\n");
  }
  return result;
}

std::string wrapped(std::string_view text, std::size_t width) {
  std::string result;
  for (std::string& line : lines_of(text)) {
    for (std::size_t begin = 0; line.size() - begin > width;) {
      std::size_t space = line.rfind(' ', begin + width);
      if (space == std::string::npos || space < begin) space = line.find(' ', begin);
      if (space == std::string::npos) break;
      line[space] = '\n';
      begin = space + 1;
    }
    result += line + '\n';
  }
  return result;
}

std::string table_text(const std::vector<TextRow>& rows, std::string_view alignment) {
  std::vector<std::int64_t> widths(alignment.size());
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], utf8::length(row[at]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string padding(widths[at] - utf8::length(row[at]), ' ');
      line += (alignment[at] == 'r' ? padding + row[at] : row[at] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./=:,+@").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace firedrill::viz
