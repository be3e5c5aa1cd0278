#include "sim/spark/memory/task_memory.hpp"

#include <algorithm>
#include <utility>

namespace firedrill::sim {
namespace {

using HolderKind = work::HoldRows::Holder;
using Next = TaskMemory::Growth::Next;

// How Spark's structure for each operator lays out its rows.
struct Structure {
  std::int64_t row_header = 0;
  Bytes first_index;
  std::int64_t index_per_row = 0;  // With the room that sorting or probing needs.
};

Structure structure_of(const work::HoldRows& rows) {
  switch (rows.holder) {
    case HolderKind::Sort:
    case HolderKind::RowBuffer:  // UnsafeExternalSorter
      return {4, kibibytes(64), rows.radix ? 32 : 24};
    case HolderKind::HashAggregate:
    case HolderKind::HashJoin:  // BytesToBytesMap
      return {16, kibibytes(256), 32};
    case HolderKind::ShuffleWriter:  // ShuffleExternalSorter
      return {4, kibibytes(32), 16};
  }
  std::unreachable();
}

constexpr std::int64_t kFastMapRows = 1 << 16;

std::int64_t divide_rounding_up(std::int64_t total, std::int64_t part) { return (total + part - 1) / part; }

void raise_to(Bytes size, Bytes& own, Bytes& total) {
  if (size <= own) return;
  total += size - own;
  own = size;
}

}  // namespace

TaskMemory::~TaskMemory() {
  executor_.objects -= objects_;
  executor_.python -= python_;
  executor_.leave(task_);
}

void TaskMemory::hold_objects(Bytes size) { raise_to(size, objects_, executor_.objects); }
void TaskMemory::hold_python(Bytes size) { raise_to(size, python_, executor_.python); }

void TaskMemory::open(const work::HoldRows& rows) {
  join_pool();
  const std::int64_t row = divide_rounding_up(rows.bytes.count(), std::max<std::int64_t>(rows.rows, 1)) +
                           structure_of(rows).row_header;
  const Bytes page = std::max(executor_.layout().page, Bytes{row});
  // A partial aggregate's first groups go to a small map of its own, which is never counted or spilled.
  const std::int64_t waiting =
      rows.fast_map ? std::max<std::int64_t>(rows.rows - kFastMapRows, 0) : rows.rows;
  holders_.push_back({.input = rows, .rows_per_page = page.count() / row, .page = page, .waiting = waiting});
}

TaskMemory::Growth TaskMemory::grow() {
  Holder& holder = holders_.back();
  if (holder.waiting == 0 && holder.index > Bytes{}) {
    // A hash map that has spilled must merge sorted runs, so it spills its last one too.
    const bool merges = holder.spilled && holder.input.holder == HolderKind::HashAggregate;
    return {.next = Next::Done, .spill = merges ? spill(holder) : Spill{}};
  }
  const bool index_full = holder.held >= holder.index.count() / structure_of(holder.input).index_per_row;
  return index_full ? grow_index(holder) : take_rows(holder);
}

// The old index is copied into the new, so both are held at once.
TaskMemory::Growth TaskMemory::grow_index(Holder& holder) {
  const Bytes wanted = std::max(holder.index * 2, structure_of(holder.input).first_index);
  if (const Bytes offered = executor_.offer(task_, wanted); offered < wanted)
    return make_room(wanted, offered);
  executor_.acquire(task_, wanted);
  executor_.release(task_, std::exchange(holder.index, wanted));
  holder.peak = std::max(holder.peak, holder.footprint());
  return {};
}

// As many as the index has room for, and pages can be had for.
TaskMemory::Growth TaskMemory::take_rows(Holder& holder) {
  const std::int64_t indexable = holder.index.count() / structure_of(holder.input).index_per_row;
  const std::int64_t target = std::min(holder.held + holder.waiting, indexable);
  const Bytes wanted = holder.page * (divide_rounding_up(target, holder.rows_per_page) - holder.pages);
  const Bytes offered = executor_.offer(task_, wanted);
  const std::int64_t pages = offered.count() / holder.page.count();
  executor_.acquire(task_, holder.page * pages);
  holder.pages += pages;
  holder.peak = std::max(holder.peak, holder.footprint());

  const std::int64_t rows = std::min(target, holder.pages * holder.rows_per_page) - holder.held;
  if (rows == 0) return make_room(holder.page, offered);
  holder.held += rows;
  holder.waiting -= rows;
  return {.rows = rows};
}

// Spark spills the smallest other operator that covers the gap, else the largest, and the one asking last.
TaskMemory::Growth TaskMemory::make_room(Bytes wanted, Bytes offered) {
  if (executor_.may_wait(task_, offered)) return {.next = Next::Wait};
  const Bytes gap = wanted - offered;
  const auto preference = [&](const Holder& holder) {
    const std::int64_t size = holder.footprint().count();
    if (&holder == &holders_.back()) return std::pair(0, size);
    return holder.footprint() >= gap ? std::pair(2, -size) : std::pair(1, size);
  };
  Holder* victim = nullptr;
  for (Holder& holder : holders_) {
    if (holder.held == 0 || holder.input.holder == HolderKind::HashJoin) continue;
    if (victim == nullptr || preference(holder) > preference(*victim)) victim = &holder;
  }
  if (victim == nullptr) return {.next = Next::OutOfMemory, .refused = wanted};
  return {.spill = spill(*victim)};
}

Spill TaskMemory::spill(Holder& holder) {
  const work::HoldRows& input = holder.input;
  const Spill run{
      .rows = holder.held,
      .data = input.bytes.scaled(holder.held, input.rows),
      .memory = input.holder == HolderKind::HashAggregate ? holder.footprint() : holder.page * holder.pages,
      .disk = input.compressed.scaled(holder.held, input.rows)};
  executor_.release(task_, holder.footprint());
  holder.held = 0;
  holder.pages = 0;
  holder.index = {};
  holder.spilled = true;
  return run;
}

Bytes TaskMemory::peak() const {
  Bytes total;
  for (const Holder& holder : holders_) total += holder.peak;
  return total;
}

}  // namespace firedrill::sim
