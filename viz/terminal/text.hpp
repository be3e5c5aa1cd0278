#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/record/figures.hpp"
#include "sim/record/summary.hpp"

// Pieces of plain text that every terminal view is made of.
namespace firedrill::viz {

inline constexpr std::size_t kPageWidth = 100;

// Writes control characters, other than newline and tab, as escapes such as \x1b, so that text from a user
// cannot steer the terminal.
std::string printable(std::string_view text);

using sim::count_text, sim::counted, sim::duration_text, sim::size_text;
std::string metric_text(std::int64_t value, sim::Metric::Unit unit);

std::vector<std::string> lines_of(std::string_view text);  // A closing newline adds none.
std::string indented(std::string_view text, int spaces);   // Ends in a newline, unless it is empty.
std::string wrapped(std::string_view text,
                    std::size_t width);  // At spaces. A line's rest keeps its indentation.
std::string first_line(std::string_view text);
std::string repeated(std::string_view text, std::int64_t times);

// In a terminal's columns, of which a Chinese character or an emoji takes two.
std::size_t columns_of(std::string_view line);
std::size_t offset_of_column(std::string_view line, std::size_t column);  // Where more than that many begin.
std::string folded(std::string_view line, std::size_t width);   // Broken wherever it reaches the edge.
std::string clipped(std::string_view line, std::size_t width);  // Ends in an ellipsis if it was too long.

// Rows with their cells lined up. `alignment` has an 'l' or an 'r' for each column.
using TextRow = std::vector<std::string>;
std::string table_text(const std::vector<TextRow>& rows, std::string_view alignment);

std::string shell_word(std::string_view word);  // Quoted if a shell would not take it as it is.

}  // namespace firedrill::viz
