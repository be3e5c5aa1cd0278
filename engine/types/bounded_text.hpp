#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace firedrill {

// CHAR(n) and VARCHAR(n) are STRING to the engine. As in Spark, a field's metadata keeps the declared type.
inline constexpr std::string_view kBoundedTextKey = "__CHAR_VARCHAR_TYPE_STRING";

struct BoundedText {
  std::string declared;  // "char(3)"
  std::int64_t length = 0;
  bool pads = false;
};

std::optional<BoundedText> bounded_text_in(std::string_view metadata);

}  // namespace firedrill
