#include "viz/bar_chart.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "viz/escape.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kChartMargin = 16;
constexpr std::size_t kChartLetter = 8;  // At most, at this size of a monospaced font.
constexpr std::size_t kChartRow = 26;
constexpr std::size_t kLongestBar = 200;
constexpr std::size_t kChartPanel = kLongestBar + 96;

std::string chart_text(std::size_t x, std::size_t row, std::string_view text, std::string_view style = "") {
  return fmt::format("<text x=\"{}\" y=\"{}\"{}>{}</text>\n", x, kChartMargin + row * kChartRow + 14, style,
                     xml_text(text));
}

}  // namespace

std::string bar_chart_svg(const BarChart& chart) {
  constexpr std::string_view kBold = R"( font-weight="bold")";
  std::size_t label_width = columns_of(chart.label_heading);
  std::size_t note_width = 0;
  for (const BarChart::Row& row : chart.rows) {
    label_width = std::max(label_width, columns_of(row.label));
    note_width = std::max(note_width, columns_of(row.note));
  }
  std::string body = chart_text(kChartMargin, 0, chart.title, kBold) +
                     chart_text(kChartMargin, 1, chart.label_heading, kBold);
  std::size_t x = 2 * kChartMargin + label_width * kChartLetter;
  for (std::size_t measure = 0; measure < chart.measures.size(); ++measure, x += kChartPanel) {
    body += chart_text(x, 1, chart.measures[measure], kBold);
    double largest = 0;
    for (const BarChart::Row& row : chart.rows) largest = std::max(largest, row.bars[measure].value);
    for (std::size_t line = 2; const BarChart::Row& row : chart.rows) {
      const auto width =
          static_cast<std::size_t>(largest > 0 ? row.bars[measure].value / largest * kLongestBar : 0);
      body += fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"18\" fill=\"{}\"/>\n", x,
                          kChartMargin + line * kChartRow, width, row.failed ? "#c0392b" : "#2b6cb0");
      body += chart_text(x + width + kChartLetter, line++, row.bars[measure].text);
    }
  }
  for (std::size_t line = 2; const BarChart::Row& row : chart.rows) {
    body += chart_text(kChartMargin, line, row.label) + chart_text(x, line, row.note);
    ++line;
  }
  const std::size_t width =
      std::max(x + note_width * kChartLetter, kChartMargin + columns_of(chart.title) * kChartLetter) +
      kChartMargin;
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"monospace\" "
      "font-size=\"13\">\n<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" "
      "fill=\"white\"/>\n{3}</svg>\n",
      width, 2 * kChartMargin + (chart.rows.size() + 2) * kChartRow, xml_text(chart.title), body);
}

}  // namespace firedrill::viz
