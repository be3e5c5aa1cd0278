#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "engine/runtime/work_profile.hpp"
#include "sim/kernel/event_loop.hpp"

namespace firedrill::sim {

struct MemoryLayout {
  Bytes heap;
  Bytes unified;            // What execution and storage share.
  Bytes protected_storage;  // Execution cannot evict below this.
  Bytes page;
  Bytes outside_heap;  // What the container leaves to Python workers.
};

// One executor's memory, after Spark's UnifiedMemoryManager.
// Models: fair shares of execution memory, cached blocks that give way to it and to each other, and the
// objects and Python workers that Spark does not account for.
// Omits: off-heap memory, the reservation made while a block is built, and the disk space of cached blocks.
class ExecutorMemory {
 public:
  using TaskId = std::int64_t;
  enum class Place { Memory, Disk };

  explicit ExecutorMemory(const MemoryLayout& layout) : layout_(layout) {}
  [[nodiscard]] const MemoryLayout& layout() const { return layout_; }

  // Execution. A task counts towards the fair share from join() until leave().
  void join(TaskId task);
  void leave(TaskId task);
  // How much of it the task can have now. Evicts cached blocks to make that so.
  [[nodiscard]] Bytes offer(TaskId task, Bytes wanted);
  void acquire(TaskId task, Bytes size);  // At most what was offered.
  void release(TaskId task, Bytes size);
  // Whether the task, with `offered` more, would be below the half share that Spark lets it wait for.
  [[nodiscard]] bool may_wait(TaskId task, Bytes offered) const;
  void notify_when_freed(TaskId task, Callback callback);  // Once, unless the task leaves first.

  // Storage.
  void store(const work::WriteCache& block);
  [[nodiscard]] std::optional<Place> find(work::CacheBlockId block) const;
  [[nodiscard]] bool holds_blocks() const { return !in_memory_.empty() || !on_disk_.empty(); }
  void touch(work::CacheBlockId block);
  void drop(std::int64_t cache);
  [[nodiscard]] Bytes take_pending_writes();  // Blocks that went to disk since the last call.

  // What the memory manager does not see.
  Bytes objects;
  Bytes python;

  [[nodiscard]] Bytes live_heap() const;
  [[nodiscard]] Bytes granted() const;  // Counted afresh, from what each task and each cache holds.

 private:
  struct Task {
    Bytes held;
    Callback waiting;
  };
  struct Block {
    Bytes size;
    bool use_disk = false;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] Bytes free() const { return layout_.unified - execution_ - storage_; }
  // The least recently used first, until `wanted` is free or storage is down to `keep`.
  void evict(Bytes wanted, Bytes keep, std::optional<std::int64_t> spared_cache);
  void write_to_disk(work::CacheBlockId block, Bytes size);
  void wake_waiting_tasks();

  MemoryLayout layout_;
  Bytes execution_;
  Bytes storage_;
  Bytes pending_writes_;
  std::map<TaskId, Task> tasks_;
  std::map<work::CacheBlockId, Block> in_memory_;
  std::map<std::uint64_t, work::CacheBlockId> by_last_use_;
  std::map<std::int64_t, Bytes> size_of_cache_;
  std::set<work::CacheBlockId> on_disk_;
  std::uint64_t uses_ = 0;
};

}  // namespace firedrill::sim
