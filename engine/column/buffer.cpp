#include "engine/column/buffer.hpp"

#include <algorithm>
#include <new>

#include <arrow/memory_pool.h>

namespace firedrill {
namespace {

void release_memory(const std::byte* data, std::size_t capacity) {
  auto* bytes = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(data));
  arrow::default_memory_pool()->Free(bytes, static_cast<std::int64_t>(capacity));
}

}  // namespace

BufferBuilder::~BufferBuilder() {
  if (data_ != nullptr) release_memory(data_, capacity_);
}

void BufferBuilder::grow(std::size_t capacity) {
  // Whole cache lines, so that a loop may read its last word in one piece.
  capacity = (std::max(capacity, 2 * capacity_) + 63) & ~std::size_t{63};
  std::uint8_t* larger = nullptr;
  if (!arrow::default_memory_pool()->Allocate(static_cast<std::int64_t>(capacity), &larger).ok())
    throw std::bad_alloc();
  if (data_ != nullptr) {
    std::memcpy(larger, data_, size_);
    release_memory(data_, capacity_);
  }
  data_ = reinterpret_cast<std::byte*>(larger);
  capacity_ = capacity;
}

Buffer BufferBuilder::finish() {
  reserve(1);
  size_ = 0;
  return {std::exchange(data_, nullptr), [capacity = std::exchange(capacity_, 0)](const std::byte* data) {
            release_memory(data, capacity);
          }};
}

}  // namespace firedrill
