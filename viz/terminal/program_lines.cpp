#include "viz/terminal/program_lines.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "viz/line_marks.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostPlainLines = 40;

std::string jobs_text(const std::set<int>& jobs) {
  const int first = *jobs.begin();
  const int last = *jobs.rbegin();
  if (first == last) return fmt::format("job {}", first);
  if (last - first + 1 == std::ssize(jobs)) return fmt::format("jobs {}-{}", first, last);
  return counted(std::ssize(jobs), "job");
}

std::string mark_text(const LineMark& mark) {
  if (mark.kind == LineMark::Kind::Driver) return mark.failed ? "FAILED" : "";
  std::string text(kind_name(mark.kind));
  if (!mark.jobs.empty()) text += mark.kind == LineMark::Kind::Lazy ? "*" : ": " + jobs_text(mark.jobs);
  return text + (mark.failed ? ", FAILED" : mark.culprit ? ", at fault" : "");
}

// Rows of a number, a mark and a line of source, which goes on in further rows if it is long.
std::string source_table(const std::vector<TextRow>& rows, std::size_t width) {
  constexpr std::size_t kNarrowestSource = 8;
  std::size_t margin = 0;
  for (const TextRow& row : rows) margin = std::max(margin, rows.back()[0].size() + row[1].size() + 6);
  const std::size_t room = std::max(width, margin + kNarrowestSource) - margin;
  std::vector<TextRow> parts;
  for (const TextRow& row : rows) {
    const std::vector<std::string> pieces = lines_of(folded(row[2], room) + '\n');
    parts.push_back({row[0], row[1], "| " + pieces.front()});
    for (const std::string& piece : pieces | std::views::drop(1)) parts.push_back({"", "", ": " + piece});
  }
  return table_text(parts, "rll");
}

}  // namespace

std::string program_lines_text(const sim::AttemptRecord& attempt, bool whole, std::size_t width) {
  if (!attempt.program) return {};
  const std::map<int, LineMark> marks = line_marks(attempt);
  const std::vector<std::string> lines = lines_of(attempt.program->source);
  std::vector<TextRow> rows;
  bool read_metadata = false;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    const auto found = marks.find(number);
    if (found == marks.end() && !whole && lines.size() > kMostPlainLines) continue;
    const LineMark mark = found == marks.end() ? LineMark{} : found->second;
    read_metadata |= mark.kind == LineMark::Kind::Lazy && !mark.jobs.empty();
    rows.push_back({std::to_string(number), mark_text(mark), printable(lines[number - 1])});
  }
  return source_table(rows, width) +
         (read_metadata ? wrapped("* ran a job for metadata alone: a schema, or a list of files", width)
                        : "");
}

std::string error_text(const sim::AttemptRecord& attempt) {
  if (!attempt.error)
    return attempt.exit_status == 0 ? ""
                                    : fmt::format("The program exited with status {}.", attempt.exit_status);
  const sim::ProgramError& error = *attempt.error;
  std::string text =
      error.traceback.empty() ? fmt::format("{}: {}", error.type, error.message) : error.traceback;
  while (text.ends_with('\n')) text.pop_back();
  if (!attempt.program) return text;
  const std::vector<std::string> lines = lines_of(attempt.program->source);
  for (const auto& [number, mark] : line_marks(attempt)) {
    if (!mark.culprit || number > std::ssize(lines)) continue;
    text += fmt::format(
        "\n\nThe error surfaced on line {}, but the step that failed was recorded on line {}:\n  {}",
        error.line, number, lines[number - 1]);
  }
  return text;
}

}  // namespace firedrill::viz
