#include "sim/scenario/yaml/syntax_error.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"

namespace firedrill::sim::yaml {
namespace {

// One that is never closed is the last of its kind, and starts a value.
std::size_t unclosed_quote(std::string_view text) {
  std::size_t first = std::string_view::npos;
  for (const char quote : {'"', '\''}) {
    const std::size_t at = text.rfind(quote);
    if (at != std::string_view::npos && (at == 0 || std::string_view(" \n[{,").contains(text[at - 1])))
      first = std::min(first, at);
  }
  return first;
}

std::string_view syntax_advice(const std::vector<std::string>& lines, const Place& place,
                               std::string_view problem) {
  const auto line_at = [&](int number) {
    return number >= 1 && number <= std::ssize(lines) ? std::string_view(lines[number - 1]) : "";
  };
  const std::string_view line = line_at(place.line);
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  const std::string_view rest = line.substr(std::min<std::size_t>(line.size(), place.column - 1));
  if (indent.contains('\t') || problem.contains("tab")) return "indent with spaces, not tabs";
  if (line.starts_with("```")) return "remove the code fence";
  if (line.contains("\u00A0") || line_at(place.line - 1).contains("\u00A0"))
    return "replace the no-break spaces in this line or the one above by plain ones";
  if (trim(rest).starts_with('?'))
    return "inside braces, put text that holds ?, such as a cron expression, in quotes";
  if (problem.contains("unknown token")) return "put text that starts with @, % or ` in quotes";
  if (problem.contains("escape"))
    return "inside double quotes write \\\\ for a backslash, or use single quotes";
  if (problem.contains("flow"))
    return "close each [ and {, and put text that holds , [ ] { } or a quote in quotes";
  if (problem.contains("anchor") || problem.contains("alias"))
    return "put text that starts with * or & in quotes";
  if (indent.empty() && (line_at(place.line - 1).ends_with('|') || line_at(place.line - 2).ends_with('|')))
    return "indent the lines below the |";
  return "check the indentation, and put text that holds ': ' in quotes, or below a |";
}

}  // namespace

void reject_syntax(std::string_view text, Place place, std::string_view problem) {
  if (const std::size_t at = unclosed_quote(text); problem.contains("EOF") && at != std::string_view::npos) {
    const std::string_view before = text.substr(0, at);
    place.line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
    place.column = static_cast<int>(at - before.rfind('\n'));
    reject(place, "bad YAML: this quote is never closed; close it");
  }
  reject(place, fmt::format("bad YAML: {}; {}", problem, syntax_advice(split(text, '\n'), place, problem)));
}

}  // namespace firedrill::sim::yaml
