// The program's allocator. A query frees and takes gigabytes, and a page costs more to get from the kernel
// than to fill; mimalloc reuses pages, and asks for huge ones. A sanitizer brings an allocator of its own.
#ifndef __SANITIZE_ADDRESS__

#include <new>

#include <mimalloc.h>

namespace {

// By default freed pages go back after a second, which is often just before the next task needs them.
[[gnu::constructor]] void keep_freed_pages() {
  constexpr long kMilliseconds = 10'000;
  mi_option_set(mi_option_purge_delay, kMilliseconds);
}

void* allocated_or_throw(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// The library's other forms of new and delete call these. mimalloc's own would abort when memory runs out.
void* operator new(std::size_t size) { return allocated_or_throw(mi_malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocated_or_throw(mi_malloc_aligned(size, static_cast<std::size_t>(alignment)));
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { mi_free(memory); }
void operator delete(void* memory) noexcept { mi_free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { mi_free(memory); }

#endif
