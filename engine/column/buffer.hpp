#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace firedrill {

// Read-only memory, kept alive by whoever made it: a BufferBuilder or Arrow.
using Buffer = std::shared_ptr<const std::byte>;

// Growable, uninitialised memory from Arrow's pool.
class BufferBuilder {
 public:
  BufferBuilder() = default;
  explicit BufferBuilder(std::size_t size) { resize(size); }
  BufferBuilder(BufferBuilder&& other) noexcept { swap(other); }
  BufferBuilder& operator=(BufferBuilder&& other) noexcept {
    swap(other);
    return *this;
  }
  ~BufferBuilder();

  [[nodiscard]] std::size_t size() const { return size_; }
  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  void reserve(std::size_t capacity) {
    if (capacity > capacity_) grow(capacity);
  }
  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }
  void append(const void* bytes, std::size_t count) {
    if (count == 0) return;
    reserve(size_ + count);
    std::memcpy(data_ + size_, bytes, count);
    size_ += count;
  }
  template <class T>
  void push(const T& value) {
    append(&value, sizeof(T));
  }

  Buffer finish();  // Never null. Leaves the builder empty.

 private:
  void grow(std::size_t capacity);
  void swap(BufferBuilder& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace firedrill
