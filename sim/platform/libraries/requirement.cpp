#include "sim/platform/libraries/requirement.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "engine/base/text.hpp"

namespace firedrill::sim {
namespace {

bool is_name_separator(char letter) { return letter == '-' || letter == '_' || letter == '.'; }

bool is_name_letter(char letter) {
  return is_name_separator(letter) || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// VARIABLE OP 'VALUE'
std::optional<bool> comparison_holds(std::string_view text) {
  static const std::map<std::string_view, std::string_view> facts{
      {"python_version", "3.12"},
      {"python_full_version", "3.12.3"},
      {"implementation_name", "cpython"},
      {"platform_python_implementation", "CPython"},
      {"os_name", "posix"},
      {"sys_platform", "linux"},
      {"platform_system", "Linux"},
      {"platform_machine", "x86_64"},
      {"extra", ""}};
  text = trim(text);
  const std::size_t op_at = text.find_first_of("=!<>~");
  const std::size_t quote_at = text.find_first_of("'\"");
  if (op_at >= quote_at || quote_at == std::string::npos) return std::nullopt;
  const auto fact = facts.find(trim(text.substr(0, op_at)));
  if (fact == facts.end() || text.find(text[quote_at], quote_at + 1) != text.size() - 1) return std::nullopt;
  const std::string_view op = trim(text.substr(op_at, quote_at - op_at));
  const std::string_view value = text.substr(quote_at + 1, text.size() - quote_at - 2);
  const std::optional<Specifier> clause = Specifier::parse(fmt::format("{}{}", op, value));
  if (const auto version = Version::parse(fact->second); version && clause) return clause->admits(*version);
  if (op != "==" && op != "!=") return std::nullopt;
  return (fact->second == value) == (op == "==");
}

std::optional<bool> marker_holds(std::string_view marker) {
  using namespace std::string_view_literals;
  bool any = false;
  for (const auto alternative : std::views::split(marker, " or "sv)) {
    bool all = true;
    for (const auto comparison : std::views::split(alternative, " and "sv)) {
      const std::optional<bool> holds = comparison_holds(std::string_view(comparison));
      if (!holds) return std::nullopt;
      all = all && *holds;
    }
    any = any || all;
  }
  return any;
}

}  // namespace

bool is_package_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, is_name_letter) && !is_name_separator(name.front()) &&
         !is_name_separator(name.back());
}

std::string canonical_package_name(std::string_view name) {
  std::string canonical;
  for (const char letter : to_lower(name)) {
    if (!is_name_separator(letter)) {
      canonical += letter;
    } else if (!canonical.ends_with('-')) {
      canonical += '-';
    }
  }
  return canonical;
}

std::expected<Requirement, std::string> Requirement::parse(std::string_view text) {
  const std::size_t semicolon = text.find(';');
  std::string_view rest = trim(text.substr(0, semicolon));
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_name_letter));
  if (!is_package_name(name)) return std::unexpected("it must begin with a package's name");
  Requirement requirement{.name = canonical_package_name(name), .text = std::string(rest)};

  rest = trim(rest.substr(name.size()));
  if (rest.starts_with('[') && rest.contains(']'))
    rest = trim(rest.substr(rest.find(']') + 1));  // No package has extras.
  if (rest.starts_with('(') && rest.ends_with(')')) rest = trim(rest.substr(1, rest.size() - 2));
  for (const auto clause : std::views::split(rest, ',')) {
    std::optional<Specifier> specifier = Specifier::parse(std::string_view(clause));
    if (!specifier) return std::unexpected("write its versions like ==1.4.2, ~=1.4 or >=1.4,<2");
    requirement.specifiers.push_back(std::move(*specifier));
  }
  if (semicolon == std::string::npos) return requirement;
  const std::optional<bool> holds = marker_holds(text.substr(semicolon + 1));
  if (!holds)
    return std::unexpected(
        "its marker is not supported; join comparisons like python_version >= '3.10' with 'and' and 'or'");
  requirement.applies = *holds;
  return requirement;
}

bool Requirement::admits(const Version& version) const {
  return std::ranges::all_of(specifiers, [&](const Specifier& clause) { return clause.admits(version); });
}

bool Requirement::names_a_prerelease() const {
  return std::ranges::any_of(specifiers, [](const Specifier& clause) {
    return clause.op != "!=" && clause.version.is_prerelease();
  });
}

}  // namespace firedrill::sim
