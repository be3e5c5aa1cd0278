#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/json/json_cursor.hpp"

namespace firedrill::formats {

// The paths of get_json_object: `$`, then any of `.name`, `['name']`, `[3]` and `[*]`.
class JsonPath {
 public:
  explicit JsonPath(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  // None if nothing matches, as for a path that is not valid. Throws JsonSyntaxError.
  [[nodiscard]] std::optional<std::string> find(JsonCursor& cursor) const;

  struct Step {
    enum class Kind { Name, Index, Each };
    Kind kind;
    std::string name;
    std::int64_t index = 0;
  };

 private:
  std::string text_;
  std::optional<std::vector<Step>> steps_;
};

}  // namespace firedrill::formats
