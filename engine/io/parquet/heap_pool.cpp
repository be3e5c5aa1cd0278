#include "engine/io/parquet/heap_pool.hpp"

#include <algorithm>
#include <new>

#include <arrow/memory_pool.h>

namespace firedrill {
namespace {

class HeapPool final : public arrow::MemoryPool {
 public:
  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** memory) override {
    *memory = static_cast<std::uint8_t*>(::operator new(size, std::align_val_t(alignment), std::nothrow));
    if (*memory == nullptr) return arrow::Status::OutOfMemory(size, " bytes");
    stats_.DidAllocateBytes(size);
    return arrow::Status::OK();
  }

  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** memory) override {
    std::uint8_t* moved = nullptr;
    ARROW_RETURN_NOT_OK(Allocate(size, alignment, &moved));
    std::copy_n(*memory, std::min(old_size, size), moved);
    Free(std::exchange(*memory, moved), old_size, alignment);
    return arrow::Status::OK();
  }

  void Free(std::uint8_t* memory, std::int64_t size, std::int64_t alignment) override {
    ::operator delete(memory, std::align_val_t(alignment));
    stats_.DidFreeBytes(size);
  }

  [[nodiscard]] std::int64_t bytes_allocated() const override { return stats_.bytes_allocated(); }
  [[nodiscard]] std::int64_t total_bytes_allocated() const override { return stats_.total_bytes_allocated(); }
  [[nodiscard]] std::int64_t num_allocations() const override { return stats_.num_allocations(); }
  [[nodiscard]] std::string backend_name() const override { return "heap"; }

 private:
  arrow::internal::MemoryPoolStats stats_;
};

}  // namespace

arrow::MemoryPool* heap_pool() {
  static HeapPool pool;
  return &pool;
}

}  // namespace firedrill
