#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Versions of Python packages and the clauses that select them, as PEP 440 defines both.
namespace firedrill::sim {

struct Version {
  static std::optional<Version> parse(std::string_view text);

  std::string text;  // As written.
  std::int64_t epoch = 0;
  std::vector<std::int64_t> release;
  std::optional<std::pair<char, std::int64_t>> pre;  // 'a', 'b', or 'c' for a release candidate.
  std::optional<std::int64_t> post;
  std::optional<std::int64_t> dev;
  std::vector<std::string> local;

  [[nodiscard]] bool is_prerelease() const { return pre || dev; }
  std::strong_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return (*this <=> other) == 0; }
};

// One clause, such as ">=1.4", "~=2.1" or "!=3.0.*".
struct Specifier {
  static std::optional<Specifier> parse(std::string_view text);

  std::string op;
  Version version;
  bool wildcard = false;

  [[nodiscard]] bool admits(const Version& candidate) const;
  bool operator==(const Specifier&) const = default;
};

}  // namespace firedrill::sim
