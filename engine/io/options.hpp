#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

using Options = std::map<std::string, std::string, std::less<>>;  // Keys in lower case.

// Reads options by their documented names, and raises Spark's errors for bad values.
class OptionReader {
 public:
  explicit OptionReader(const Options& options) : options_(options) {}

  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> find(std::string_view name, std::string_view other_name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise) const;
  [[nodiscard]] bool flag(std::string_view name, bool otherwise) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
  [[nodiscard]] char character(std::string_view name, char otherwise) const;  // 0 for empty text.

  // For options that would change the answer in a way that we do not follow.
  void refuse(std::string_view name) const;
  void refuse_unless(std::string_view name, std::initializer_list<std::string_view> harmless) const;

 private:
  const Options& options_;
};

}  // namespace firedrill
