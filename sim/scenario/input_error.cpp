#include "sim/scenario/input_error.hpp"

#include <fmt/format.h>

#include "sim/scenario/mistakes.hpp"

namespace firedrill::sim {

Place Place::start_of(const std::filesystem::path& file) {
  return {.file = std::make_shared<const std::filesystem::path>(file)};
}

std::string Place::text() const { return fmt::format("{}:{}:{}", file->string(), line, column); }

void reject(const Place& place, std::string_view problem) { throw Mistake(place, problem); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::size_t end = std::min({text.size(), text.find('\n'), kLongest});
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;  // Keeps a character whole.
  return fmt::format("'{}{}'", text.substr(0, end), end < text.size() ? "..." : "");
}

}  // namespace firedrill::sim
