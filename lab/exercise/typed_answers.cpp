#include "lab/exercise/typed_answers.hpp"

#include <map>

#include "engine/base/text.hpp"
#include "engine/values/number_text.hpp"
#include "engine/values/regex.hpp"

namespace firedrill::lab {
namespace {

struct TypedUnit {
  std::string_view kind;  // Empty for a word that only multiplies.
  double factor = 1;
};

// "m" is minutes, mebibytes or a million, as the question has it.
std::optional<TypedUnit> typed_unit(std::string word, std::string_view wanted) {
  if (word.size() > 2 && word.ends_with('s')) word.pop_back();
  static const std::map<std::string_view, double> times{
      {"ms", 1},       {"millisecond", 1}, {"s", 1e3},   {"sec", 1e3},   {"second", 1e3}, {"min", 6e4},
      {"minute", 6e4}, {"h", 36e5},        {"hr", 36e5}, {"hour", 36e5}, {"d", 864e5},    {"day", 864e5}};
  if (wanted == "ms" && word == "m") word = "min";
  if (times.contains(word)) return TypedUnit{"ms", times.at(word)};
  double factor = 1;
  for (const std::string prefix : {"", "kilo", "mega", "giga", "tera", "peta"}) {
    const std::string letter = prefix.substr(0, 1);
    const bool is_bare = wanted == "bytes" && !letter.empty() && word == letter;
    if (is_bare || word == letter + "b" || word == letter + "ib" || word == prefix + "byte")
      return TypedUnit{"bytes", factor};
    factor *= 1024;
  }
  static const std::map<std::string_view, double> multiples{
      {"k", 1e3}, {"thousand", 1e3}, {"m", 1e6}, {"million", 1e6}, {"bn", 1e9}, {"billion", 1e9}};
  return multiples.contains(word) ? std::optional(TypedUnit{"", multiples.at(word)}) : std::nullopt;
}

}  // namespace

std::optional<double> typed_amount(std::string_view text, std::string_view unit) {
  // Digits in groups of three, or with a decimal point or comma; then perhaps a word.
  static const Regex amount(
      R"((?:(-?[1-9]\d{0,2}(?:[,_ ]\d{3})+(?:\.\d+)?)(?!\d)|(-?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?))\s*([a-z]*))");
  const std::string lower = to_lower(text.substr(0, 1000));
  Matcher matcher(amount);
  matcher.reset(lower);
  std::optional<double> total;
  std::optional<double> last_factor;
  while (matcher.find()) {
    std::string digits(matcher.group(1));
    std::erase_if(digits, [](char letter) { return letter == ',' || letter == '_' || letter == ' '; });
    for (const char letter : matcher.group(2)) digits += letter == ',' ? '.' : letter;
    const std::optional<TypedUnit> given = typed_unit(std::string(matcher.group(3)), unit);
    if (given && !given->kind.empty() && !unit.empty() && given->kind != unit) return std::nullopt;
    const double factor = given && (given->kind.empty() || given->kind == unit) ? given->factor : 1;
    // Only a duration comes in parts, each smaller than the last.
    if (total && (unit != "ms" || !given || factor >= last_factor)) return std::nullopt;
    total = total.value_or(0) + parse_double(digits).value_or(0) * factor;
    last_factor = factor;
  }
  return total;
}

std::string typed_word(std::string_view text) {
  constexpr std::string_view kAround = " \t\r\n\"'`()[].:!";
  const std::size_t first = text.find_first_not_of(kAround);
  return first == std::string_view::npos
             ? ""
             : to_lower(text.substr(first, text.find_last_not_of(kAround) + 1 - first));
}

std::vector<std::string> typed_words(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(" \t\r\n,;&+"), text.size());
    if (std::string word = typed_word(text.substr(0, end)); !word.empty() && word != "and")
      words.push_back(std::move(word));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

}  // namespace firedrill::lab
