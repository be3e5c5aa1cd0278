#pragma once

#include <cstdint>
#include <vector>

#include "sim/spark/memory/executor_memory.hpp"

namespace firedrill::sim {

// Rows that an operator wrote to disk to free their memory.
struct Spill {
  std::int64_t rows = 0;
  Bytes data;    // As UnsafeRows.
  Bytes memory;  // Spark's "Spill (Memory)".
  Bytes disk;    // Spark's "Spill (Disk)".
};

// One task's memory, after Spark's TaskMemoryManager and the sorters and hash maps that draw on it.
// Nothing asks for a spill: it happens when a page or a larger index is refused.
// Models: rows in pages, an index that doubles, and operators that spill to make room for one another.
// Omits: rows of unequal size, and pages freed as an operator's output is read. All is held to the end.
class TaskMemory {
 public:
  struct Growth {
    enum class Next { Continue, Done, Wait, OutOfMemory };
    Next next = Next::Continue;
    std::int64_t rows = 0;  // Taken in by this step.
    Spill spill;            // Of this operator or an earlier one.
    Bytes refused;          // The request that ended it, if it is out of memory.
  };

  TaskMemory(ExecutorMemory& executor, ExecutorMemory::TaskId task) : executor_(executor), task_(task) {}
  TaskMemory(const TaskMemory&) = delete;
  TaskMemory& operator=(const TaskMemory&) = delete;
  ~TaskMemory();

  void join_pool() { executor_.join(task_); }
  void open(const work::HoldRows& rows);  // The next operator. Call grow() until it is done.
  [[nodiscard]] Growth grow();
  void notify_when_freed(Callback callback) { executor_.notify_when_freed(task_, std::move(callback)); }
  [[nodiscard]] Bytes peak() const;  // As Spark reports it: the sum of the operators' peaks.

  // Each keeps the largest that it was given, since groups and calls come one at a time.
  void hold_objects(Bytes size);
  void hold_python(Bytes size);

 private:
  struct Holder {
    work::HoldRows input;
    std::int64_t rows_per_page = 1;
    Bytes page;
    std::int64_t waiting = 0;  // Rows not yet taken in.
    std::int64_t held = 0;
    std::int64_t pages = 0;
    Bytes index;
    Bytes peak;
    bool spilled = false;

    [[nodiscard]] Bytes footprint() const { return page * pages + index; }
  };

  Growth grow_index(Holder& holder);
  Growth take_rows(Holder& holder);
  Growth make_room(Bytes wanted, Bytes offered);
  Spill spill(Holder& holder);

  ExecutorMemory& executor_;
  ExecutorMemory::TaskId task_;
  std::vector<Holder> holders_;
  Bytes objects_;
  Bytes python_;
};

}  // namespace firedrill::sim
