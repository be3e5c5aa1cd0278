#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

// A java.util.regex pattern, run by PCRE2. Safe to share between threads.
class Regex {
 public:
  // Throws INVALID_PARAMETER_VALUE.PATTERN, which names `function`.
  explicit Regex(std::string_view pattern, std::string_view function = "regexp");

  [[nodiscard]] int group_count() const;
  [[nodiscard]] std::optional<int> group_named(const std::string& name) const;
  friend bool operator==(const Regex&, const Regex&) = default;  // Whether one is a copy of the other.

 private:
  friend class Matcher;
  struct Code;
  std::shared_ptr<const Code> code_;
};

// Walks the matches in one text after another. For one thread.
class Matcher {
 public:
  explicit Matcher(Regex regex);

  [[nodiscard]] const Regex& regex() const { return regex_; }
  void reset(std::string_view text, std::size_t from = 0);
  bool find();  // Moves to the next match.
  bool occurs_in(std::string_view text) {
    reset(text);
    return find();
  }

  // Of the current match, in bytes.
  [[nodiscard]] std::size_t begin() const { return bounds_[0]; }
  [[nodiscard]] std::size_t end() const { return bounds_[1]; }
  [[nodiscard]] std::string_view group(int index) const;  // Empty if it took no part.

 private:
  Regex regex_;
  std::shared_ptr<void> match_;
  std::size_t* bounds_;
  std::string_view text_;
  std::size_t next_ = 0;
  bool is_ascii_ = false;  // And the pattern has a form for such text.
};

}  // namespace firedrill
