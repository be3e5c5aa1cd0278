#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/record/summary.hpp"

// Pieces of plain text that every terminal view is made of.
namespace firedrill::viz {

inline constexpr std::size_t kPageWidth = 100;

// Writes control characters, other than newline and tab, as escapes such as \x1b, so that text from a user
// cannot steer the terminal.
std::string printable(std::string_view text);

std::string duration_text(std::int64_t ms);                      // "12 ms", "8.1 s", "14m 05s", "1h 40m"
std::string size_text(std::int64_t bytes);                       // "300.2 MiB"
std::string count_text(std::int64_t count);                      // "2,000,000"
std::string counted(std::int64_t count, std::string_view noun);  // "1 task", "1,200 tasks"
std::string metric_text(std::int64_t value, sim::Metric::Unit unit);

std::vector<std::string> lines_of(std::string_view text);  // A closing newline adds none.
std::string indented(std::string_view text, int spaces);   // Ends in a newline, unless it is empty.
std::string wrapped(std::string_view text, std::size_t width);

// Rows with their cells lined up. `alignment` has an 'l' or an 'r' for each column.
using TextRow = std::vector<std::string>;
std::string table_text(const std::vector<TextRow>& rows, std::string_view alignment);

std::string shell_word(std::string_view word);  // Quoted if a shell would not take it as it is.

}  // namespace firedrill::viz
