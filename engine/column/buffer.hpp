#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

namespace firedrill {

// Read-only memory, kept alive by whoever made it: a BufferBuilder or Arrow.
using Buffer = std::shared_ptr<const std::byte>;

// As memcpy, but a short string needs no call. Two copies of a fixed size may overlap in the middle.
inline void copy_bytes(void* target, const void* source, std::size_t count) {
  auto* const to = static_cast<char*>(target);
  const auto* const from = static_cast<const char*>(source);
  const auto copy_ends = [&]<std::size_t kWidth> {
    std::memcpy(to, from, kWidth);
    std::memcpy(to + count - kWidth, from + count - kWidth, kWidth);
  };
  if (count > 32) {
    std::memcpy(to, from, count);
  } else if (count >= 16) {
    copy_ends.operator()<16>();
  } else if (count >= 8) {
    copy_ends.operator()<8>();
  } else if (count >= 4) {
    copy_ends.operator()<4>();
  } else if (count > 0) {
    to[count / 2] = from[count / 2];
    copy_ends.operator()<1>();
  }
}

// Growable, uninitialised memory.
class BufferBuilder {
 public:
  BufferBuilder() = default;
  explicit BufferBuilder(std::size_t size) { resize(size); }
  BufferBuilder(BufferBuilder&& other) noexcept { swap(other); }
  BufferBuilder& operator=(BufferBuilder&& other) noexcept {
    swap(other);
    return *this;
  }
  ~BufferBuilder() { ::operator delete(data_); }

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
    reserve(size_ + count);
    std::byte* const end = data_ + size_;
    size_ += count;
    copy_bytes(end, bytes, count);
  }
  // Appends what `write(first)` puts there, which is at most `most` bytes. It returns where they end.
  template <class Write>
  void append_written(std::size_t most, Write&& write) {
    reserve(size_ + most);
    char* const first = as<char>();
    size_ = write(first + size_) - first;
  }
  template <class T>
  void push(const T& value) {
    reserve(size_ + sizeof(T));
    std::byte* const end = data_ + size_;
    size_ += sizeof(T);
    std::memcpy(end, &value, sizeof(T));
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
