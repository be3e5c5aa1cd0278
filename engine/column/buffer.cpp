#include "engine/column/buffer.hpp"

#include <algorithm>
#include <new>

namespace firedrill {

void BufferBuilder::grow(std::size_t capacity) {
  // Whole cache lines, so that a loop may read its last word in one piece.
  capacity = (std::max(capacity, 2 * capacity_) + 63) & ~std::size_t{63};
  auto* larger = static_cast<std::byte*>(::operator new(capacity));
  if (data_ != nullptr) std::memcpy(larger, data_, size_);
  ::operator delete(std::exchange(data_, larger));
  capacity_ = capacity;
}

Buffer BufferBuilder::finish() {
  reserve(1);
  size_ = capacity_ = 0;
  return {std::exchange(data_, nullptr), [](std::byte* data) { ::operator delete(data); }};
}

}  // namespace firedrill
