#pragma once

#include <optional>
#include <string_view>

namespace firedrill {

// A Spark setting that we model.
struct Setting {
  enum class Kind {
    Text,
    Flag,
    Integer,
    Count,  // A positive integer.
    Number,
    Size,          // Bytes unless it has a unit.
    Mebibytes,     // A size whose bare number is MiB.
    Seconds,       // A duration whose bare number is seconds.
    Milliseconds,  // Likewise.
    Choice,        // One of `choices`, in any case.
    Fixed,         // Another value would change answers in a way that we do not follow.
  };
  std::string_view key;
  Kind kind;
  std::optional<std::string_view> fallback;  // Spark's default.
  std::string_view choices;                  // Separated by commas.
};

const Setting* find_setting(std::string_view key);

}  // namespace firedrill
