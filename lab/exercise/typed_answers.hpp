#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Answers as people type them.
namespace firedrill::lab {

// "Line 4", "about 2,000 tasks", "300 million"; with the unit "bytes", "52 gb"; with "ms", "1h 40m" or "8.5
// s". None if the text has no number, several, or a unit of another kind.
std::optional<double> typed_amount(std::string_view text, std::string_view unit);

// In lower case, without the quotes, brackets and stops around it: "(B)." is "b".
std::string typed_word(std::string_view text);
// "a, c", "A and C" and "a c" are all two words.
std::vector<std::string> typed_words(std::string_view text);

}  // namespace firedrill::lab
