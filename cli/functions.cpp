#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "engine/base/text.hpp"
#include "engine/functions/registry.hpp"

namespace firedrill::cli {
namespace {

constexpr std::string_view kFunctionsPreface = R"(# Functions

Every built-in function, for SQL and for `pyspark.sql.functions`. Parameters are those of the Python call; a
function without them exists only in SQL. `firedrill functions` prints this page.
)";

// "str, pattern:lit, limit@0:lit=-1" becomes "str, pattern, limit=-1".
std::string python_parameters(std::string_view declared) {
  std::string shown;
  bool in_marker = false;
  bool in_default = false;
  for (const char letter : declared) {
    if (letter == '=' || letter == ',') in_default = letter == '=';
    in_marker = !in_default && letter != ',' && (in_marker || letter == ':' || letter == '@');
    if (!in_marker) shown += letter;
  }
  return shown;
}

std::string markdown_cell(std::string_view text) {
  return fmt::format("{}", fmt::join(split(text, '|'), "\\|"));
}

std::string function_row(const FunctionSpec& spec) {
  const std::string call = spec.parameters == kSqlOnly
                               ? std::string(spec.name)
                               : fmt::format("{}({})", spec.name, python_parameters(spec.parameters));
  std::vector<std::string> others;
  for (const std::string_view alias : spec.aliases) others.push_back(fmt::format("`{}`", alias));
  for (const std::string_view alias : spec.python_aliases)
    others.push_back(fmt::format("`{}` (Python)", alias));
  return fmt::format("| `{}` | {} | {} |\n", markdown_cell(call), markdown_cell(spec.summary),
                     markdown_cell(fmt::format("{}", fmt::join(others, ", "))));
}

}  // namespace

int functions() {
  std::map<std::string_view, std::map<std::string_view, std::string>> families;
  for (const auto& [family, spec] : builtin_functions().entries())
    families[family][spec.name] = function_row(spec);

  std::string page(kFunctionsPreface);
  for (const auto& [family, rows] : families) {
    page += fmt::format("\n## {}\n\n| Function | Result | Other names |\n| --- | --- | --- |\n", family);
    for (const auto& [name, row] : rows) page += row;
  }
  print(page);
  return kSucceeded;
}

}  // namespace firedrill::cli
