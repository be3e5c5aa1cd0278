#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Helpers for names, keywords and options. Case is folded for ASCII only.
namespace firedrill {

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);  // Of spaces and control characters, as Java does.
std::vector<std::string> split(std::string_view text, char separator);

std::size_t edit_distance(std::string_view a, std::string_view b);
// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

std::string backquoted(std::string_view name);              // `a`
std::string backquoted(std::span<const std::string> path);  // `a`.`b`
std::string backquoted_if_needed(std::string_view name);

}  // namespace firedrill
