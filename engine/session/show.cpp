// DataFrame.show(), character for character.
#include <algorithm>

#include <fmt/format.h>

#include "engine/functions/cast/cast.hpp"
#include "engine/plan/logical.hpp"
#include "engine/session/session.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

using Grid = std::vector<std::vector<std::string>>;  // The names, then the rows.

// Spark counts UTF-16 units, and full-width characters twice.
std::size_t shown_width(std::string_view text) {
  if (utf8::is_ascii(text)) return text.size();
  std::size_t width = 0;
  for (const char32_t c : utf8::decode(text)) {
    const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    const bool wide = within(0x1100, 0x115f) || within(0x2e80, 0xa4cf) || within(0xac00, 0xd7a3) ||
                      within(0xf900, 0xfaff) || within(0xfe10, 0xfe19) || within(0xfe30, 0xfe6f) ||
                      within(0xff00, 0xff60) || within(0xffe0, 0xffe6);
    width += wide || c > 0xffff ? 2 : 1;
  }
  return width;
}

std::string without_controls(std::string_view text) {
  constexpr std::string_view kControls = "\n\r\t\f\b\v\a";
  constexpr std::string_view kLetters = "nrtfbva";
  std::string escaped;
  for (const char letter : text) {
    if (kControls.contains(letter)) escaped += '\\';
    escaped += kControls.contains(letter) ? kLetters[kControls.find(letter)] : letter;
  }
  return escaped;
}

// The first `count` UTF-16 units. Half a character prints as a question mark.
std::string leading_units(std::string_view text, std::int64_t count) {
  std::size_t end = 0;
  while (end < text.size() && count > 0) {
    const std::size_t next = utf8::next(text, end);
    count -= next - end == 4 ? 2 : 1;
    if (count < 0) return std::string(text.substr(0, end)) + '?';
    end = next;
  }
  return std::string(text.substr(0, end));
}

std::string shown_cell(std::string_view value, int truncate) {
  std::string text = without_controls(value);
  if (truncate <= 0 || leading_units(text, truncate) == text) return text;
  return truncate < 4 ? leading_units(text, truncate) : leading_units(text, truncate - 3) + "...";
}

std::string padded(const std::string& text, std::size_t width, bool to_the_right) {
  const std::string spaces(width - shown_width(text), ' ');
  return to_the_right ? spaces + text : text + spaces;
}

constexpr std::size_t kLeastShownWidth = 3;

std::string table_text(const Grid& grid, bool to_the_right) {
  std::vector<std::size_t> widths(grid[0].size(), kLeastShownWidth);
  for (const auto& row : grid) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], shown_width(row[at]));
  }
  std::string rule = widths.empty() ? "+" : "";
  for (const std::size_t width : widths) rule += '+' + std::string(width, '-');
  rule += "+\n";
  std::string text = rule;
  for (const auto& row : grid) {
    for (std::size_t at = 0; at < row.size(); ++at) text += '|' + padded(row[at], widths[at], to_the_right);
    text += row.empty() ? "||\n" : "|\n";
    if (&row == grid.data()) text += rule;
  }
  return text + rule;
}

std::string records_text(const Grid& grid) {
  if (grid.size() == 1) return "(0 rows)";
  std::size_t name_width = kLeastShownWidth;
  std::size_t value_width = kLeastShownWidth;
  for (const auto& row : grid) {
    std::size_t& width = &row == grid.data() ? name_width : value_width;
    for (const std::string& cell : row) width = std::max(width, shown_width(cell));
  }
  std::string text;
  for (std::size_t row = 1; row < grid.size(); ++row) {
    text += fmt::format("{:-<{}}\n", fmt::format("-RECORD {}", row - 1), name_width + value_width + 5);
    for (std::size_t at = 0; at < grid[0].size(); ++at) {
      text += fmt::format(" {} | {} \n", padded(grid[0][at], name_width, false),
                          padded(grid[row][at], value_width, false));
    }
  }
  return text;
}

}  // namespace

std::string Session::show(const PlanPtr& plan, const ShowOptions& options) {
  const auto wanted = std::clamp<std::int64_t>(options.rows, 0, INT32_MAX - 1);
  const Batch rows = collect(make_plan(Limit{.count = wanted + 1}, {plan})).rows;
  const std::int64_t shown = std::min(rows.rows, wanted);
  Grid grid(shown + 1);
  for (std::size_t at = 0; at < rows.columns.size(); ++at) {
    grid[0].push_back(without_controls(name_of(plan->output()[at])));
    const Column texts = display_column(rows.columns[at].slice(0, shown), conf());
    for (std::int64_t row = 0; row < shown; ++row)
      grid[row + 1].push_back(shown_cell(texts.text(row), options.truncate));
  }
  std::string text = options.vertical ? records_text(grid) : table_text(grid, options.truncate > 0);
  if (rows.rows > shown && (shown > 0 || !options.vertical)) {
    text += fmt::format("only showing top {} {}", shown, shown == 1 ? "row" : "rows");
  }
  return text + '\n';
}

}  // namespace firedrill
