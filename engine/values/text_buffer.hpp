#pragma once

#include <string_view>

#include "engine/column/buffer.hpp"

namespace firedrill {

// Text that grows by many short pieces. Unlike those of std::string, its appends are inlined.
class TextBuffer {
 public:
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view view() const { return {bytes_.as<char>(), size()}; }
  void clear() { bytes_.resize(0); }

  TextBuffer& operator+=(std::string_view text) {
    bytes_.append(text.data(), text.size());
    return *this;
  }
  TextBuffer& operator+=(char letter) {
    bytes_.push(letter);
    return *this;
  }

 private:
  BufferBuilder bytes_;
};

}  // namespace firedrill
