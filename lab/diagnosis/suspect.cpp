#include "lab/diagnosis/suspect.hpp"

#include <algorithm>

#include "engine/base/text.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill::lab {

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  const std::string lower = to_lower(text);
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return lower.contains(to_lower(phrase)); });
}

std::string gist(std::string_view message) {
  constexpr std::int64_t kLongest = 300;
  message = trim(message);
  message = trim(message.substr(0, message.find('\n')));
  const std::size_t end = utf8::offset(message, kLongest);
  if (end == message.size()) return std::string(message.substr(0, message.find_last_not_of('.') + 1));
  return std::string(message.substr(0, end)) + "...";
}

std::string percent_text(std::int64_t part, std::int64_t whole) {
  const double percent =
      100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
  return fmt::format("{:.{}f}%", percent, percent > 0 && percent < 5 ? 1 : 0);
}

std::string times_text(std::int64_t large, std::int64_t small) {
  const double times = static_cast<double>(large) / static_cast<double>(std::max<std::int64_t>(small, 1));
  return fmt::format("{:.{}f} times", times, times < 10 ? 1 : 0);
}

std::string run_text(int index) { return fmt::format("run {}", index + 1); }

}  // namespace firedrill::lab
