#include "sim/spark/memory/executor_memory.hpp"

#include <algorithm>
#include <utility>

#include "sim/spark/costs.hpp"

namespace firedrill::sim {

void ExecutorMemory::join(TaskId task) {
  if (tasks_.try_emplace(task).second) wake_waiting_tasks();  // Their half share has shrunk.
}

void ExecutorMemory::leave(TaskId task) {
  const auto entry = tasks_.extract(task);
  if (!entry) return;
  execution_ -= entry.mapped().held;
  wake_waiting_tasks();
}

Bytes ExecutorMemory::offer(TaskId task, Bytes wanted) {
  const Bytes held = tasks_.at(task).held;
  const Bytes share = (layout_.unified - std::min(storage_, layout_.protected_storage)) / std::ssize(tasks_);
  const Bytes allowed = std::min(wanted, share - std::min(held, share));
  evict(allowed, layout_.protected_storage, std::nullopt);
  return std::min(allowed, free());
}

void ExecutorMemory::acquire(TaskId task, Bytes size) {
  FD_CHECK(size <= free());
  tasks_.at(task).held += size;
  execution_ += size;
}

void ExecutorMemory::release(TaskId task, Bytes size) {
  if (size == Bytes{}) return;
  tasks_.at(task).held -= size;
  execution_ -= size;
  wake_waiting_tasks();
}

bool ExecutorMemory::may_wait(TaskId task, Bytes offered) const {
  return tasks_.at(task).held + offered < (layout_.unified - storage_) / (2 * std::ssize(tasks_));
}

void ExecutorMemory::notify_when_freed(TaskId task, Callback callback) {
  tasks_.at(task).waiting = std::move(callback);
}

void ExecutorMemory::wake_waiting_tasks() {
  for (auto& [id, task] : tasks_) {
    if (task.waiting) std::exchange(task.waiting, nullptr)();
  }
}

void ExecutorMemory::store(const work::WriteCache& block) {
  if (find(block.block)) return;
  // A cache never evicts its own blocks, or a scan larger than memory would keep none of them.
  Bytes& siblings = size_of_cache_[block.block.cache];
  if (block.use_memory && block.bytes + siblings + execution_ <= layout_.unified) {
    evict(block.bytes, Bytes{}, block.block.cache);
    storage_ += block.bytes;
    siblings += block.bytes;
    in_memory_[block.block] = {.size = block.bytes, .use_disk = block.use_disk};
    touch(block.block);
  } else if (block.use_disk) {
    write_to_disk(block.block, block.bytes);
  }
}

std::optional<ExecutorMemory::Place> ExecutorMemory::find(work::CacheBlockId block) const {
  if (in_memory_.contains(block)) return Place::Memory;
  if (on_disk_.contains(block)) return Place::Disk;
  return std::nullopt;
}

void ExecutorMemory::touch(work::CacheBlockId block) {
  const auto found = in_memory_.find(block);
  if (found == in_memory_.end()) return;
  by_last_use_.erase(found->second.last_use);
  found->second.last_use = ++uses_;
  by_last_use_.emplace(uses_, block);
}

void ExecutorMemory::drop(std::int64_t cache) {
  const auto belongs = [cache](work::CacheBlockId block) { return block.cache == cache; };
  std::erase_if(by_last_use_, [&](const auto& entry) { return belongs(entry.second); });
  std::erase_if(in_memory_, [&](const auto& entry) { return belongs(entry.first); });
  std::erase_if(on_disk_, belongs);
  if (const auto entry = size_of_cache_.extract(cache)) storage_ -= entry.mapped();
}

void ExecutorMemory::evict(Bytes wanted, Bytes keep, std::optional<std::int64_t> spared_cache) {
  auto oldest = by_last_use_.begin();
  while (free() < wanted && storage_ > keep && oldest != by_last_use_.end()) {
    const work::CacheBlockId id = oldest->second;
    if (id.cache == spared_cache) {
      ++oldest;
      continue;
    }
    oldest = by_last_use_.erase(oldest);
    const Block block = in_memory_.extract(id).mapped();
    storage_ -= block.size;
    size_of_cache_[id.cache] -= block.size;
    if (block.use_disk) write_to_disk(id, block.size);
  }
}

void ExecutorMemory::write_to_disk(work::CacheBlockId block, Bytes size) {
  on_disk_.insert(block);
  pending_writes_ += size;
}

Bytes ExecutorMemory::take_pending_writes() { return std::exchange(pending_writes_, {}); }

Bytes ExecutorMemory::granted() const {
  Bytes total;
  for (const auto& [id, task] : tasks_) total += task.held;
  for (const auto& [cache, size] : size_of_cache_) total += size;
  return total;
}

Bytes ExecutorMemory::live_heap() const { return costs::kIdleHeap + execution_ + storage_ + objects; }

}  // namespace firedrill::sim
