#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/scenario/input_error.hpp"

namespace firedrill::lab {

// The lines of a file that is plain, or compressed with gzip, zstd or Spark's lz4, as its first bytes tell.
// It holds one line and one block at a time. A compressed file that was cut off ends where it was cut.
// Throws InputError.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);

  std::optional<std::string_view> next();                            // Valid until the next call.
  [[nodiscard]] bool line_is_complete() const { return complete_; }  // The last one given ended in a newline.
  [[nodiscard]] const sim::Place& place() const { return place_; }   // Of that line.

  // Appends more of the content, or returns false at its end. Throws std::runtime_error for damage.
  using Source = std::move_only_function<bool(std::string& content)>;

 private:
  bool read_more();

  sim::Place place_;
  Source source_;
  std::string buffer_;
  std::size_t begin_ = 0;
  bool complete_ = true;
};

}  // namespace firedrill::lab
