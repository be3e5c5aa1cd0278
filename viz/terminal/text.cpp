#include "viz/terminal/text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <utf8proc.h>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::viz {
namespace {

bool steers_terminal(char32_t point) {
  const bool sets_direction = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return (point < 0x20 && point != '\n' && point != '\t') || (point >= 0x7F && point < 0xA0) ||
         sets_direction;
}

std::size_t columns_at(std::string_view line, std::size_t at) {
  if (static_cast<unsigned char>(line[at]) < 0x80) return 1;
  const std::u32string points = utf8::decode(line.substr(at, utf8::next(line, at) - at));
  return utf8proc_charwidth(static_cast<utf8proc_int32_t>(points.front()));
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
  for (const std::string& line : lines_of(text)) {
    const std::size_t margin = std::min(line.find_first_not_of(' '), line.size());
    // The rest of an item of a list starts under its text.
    const std::size_t marker = line.find(' ', margin) - margin;
    const bool is_item = (marker == 1 && line[margin] == '-') || (marker == 2 && line[margin + 1] == '.');
    const std::size_t hanging = std::min(margin + (is_item ? marker + 1 : 0), width / 2);
    std::string_view rest = line;
    for (std::size_t indent = 0, least = margin;; indent = hanging, least = 0) {
      const std::size_t edge = offset_of_column(rest, width - indent);
      std::size_t space = edge == rest.size() ? std::string::npos : rest.rfind(' ', edge);
      if (edge < rest.size() && (space == std::string::npos || space <= least))
        space = rest.find(' ', std::max(edge, least));
      result.append(indent, ' ').append(rest.substr(0, space)).append("\n");
      if (space == std::string::npos) break;
      rest.remove_prefix(space + 1);
    }
  }
  return result;
}

std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

std::string repeated(std::string_view text, std::int64_t times) {
  std::string result;
  for (std::int64_t count = 0; count < times; ++count) result += text;
  return result;
}

std::size_t columns_of(std::string_view line) {
  std::size_t columns = 0;
  for (std::size_t at = 0; at < line.size(); at = utf8::next(line, at)) columns += columns_at(line, at);
  return columns;
}

std::size_t offset_of_column(std::string_view line, std::size_t column) {
  std::size_t at = 0;
  for (std::size_t used = 0; at < line.size(); at = utf8::next(line, at)) {
    used += columns_at(line, at);
    if (used > column) break;
  }
  return at;
}

std::string folded(std::string_view line, std::size_t width) {
  std::string result;
  for (std::size_t end = offset_of_column(line, width); end < line.size();
       end = offset_of_column(line, width)) {
    result.append(line.substr(0, end)).append("\n");
    line.remove_prefix(end);
  }
  return result.append(line);
}

std::string clipped(std::string_view line, std::size_t width) {
  if (offset_of_column(line, width) == line.size()) return std::string(line);
  return std::string(line.substr(0, offset_of_column(line, width - 1))) + "…";
}

std::string table_text(const std::vector<TextRow>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], columns_of(row[at]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string padding(widths[at] - columns_of(row[at]), ' ');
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
