#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace firedrill::sim {

// A spot in a file that the user wrote. Lines and columns count from 1.
struct Place {
  std::shared_ptr<const std::filesystem::path> file;  // As the user named it.
  int line = 1;
  int column = 1;

  static Place start_of(const std::filesystem::path& file);
  [[nodiscard]] std::string text() const;  // FILE:LINE:COLUMN
};

// Bad input or usage, which ends a command with exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void reject(const Place& place, std::string_view problem);

// The user's text in single quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace firedrill::sim
