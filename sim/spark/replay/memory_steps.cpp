#include <fmt/format.h>

#include "sim/spark/memory/driver_memory.hpp"
#include "sim/spark/replay/replay.hpp"

namespace firedrill::sim {

Replay::Going Replay::play(const work::HoldRows& step) {
  using Next = TaskMemory::Growth::Next;
  using Holder = work::HoldRows::Holder;
  if (!co_await spend_cpu()) co_return false;
  const Bytes spilled_before = metrics_.spill_disk_bytes;
  if (step.holder == Holder::HashJoin) join_table_ = std::max(join_table_, step.bytes);
  if (step.holder == Holder::HashAggregate) charge_lookups(std::exchange(rows_aggregated_, 0), step.bytes);
  memory_.open(step);
  for (Next next = Next::Continue; next != Next::Done;) {
    const TaskMemory::Growth growth = memory_.grow();
    next = growth.next;
    metrics_.peak_memory_bytes = memory_.peak();
    Bytes& granted = task_.record.executor_memory_granted;
    granted = std::max(granted, executor_.memory.granted());
    if (growth.rows > 0) charge(Cost::BufferByte, step.bytes.scaled(growth.rows, step.rows).count());
    if (step.holder == Holder::HashAggregate) charge(Cost::HashEntry, growth.rows);
    if (growth.spill.rows > 0) {
      if (!co_await spill(growth.spill)) co_return false;
    }
    if (next == Next::Wait) {
      memory_.notify_when_freed(task_.waiter.expect());
      if (!co_await wait(task_.waiter)) co_return false;
    } else if (next == Next::OutOfMemory) {
      co_return raise("org.apache.spark.memory.SparkOutOfMemoryError",
                      fmt::format("[UNABLE_TO_ACQUIRE_MEMORY] Unable to acquire {} bytes of memory, got 0. "
                                  "SQLSTATE: 53200",
                                  growth.refused.count()));
    }
  }
  if (!co_await check_heap()) co_return false;
  // The spilled runs are read back to be merged. Evicted blocks are written by the task that evicts them.
  co_return co_await use_disk(metrics_.spill_disk_bytes - spilled_before +
                              executor_.memory.take_pending_writes());
}

Replay::Going Replay::spill(Spill run) {
  charge(Cost::SpillRow, run.rows);
  charge(Cost::SpillByte, run.data.count());
  if (!co_await write_scratch_file(run.disk, spill_files_.emplace_back())) co_return false;
  metrics_.spill_memory_bytes += run.memory;
  metrics_.spill_disk_bytes += run.disk;
  co_return true;
}

Replay::Going Replay::play(const work::HoldObjects& step) {
  if (!co_await spend_cpu()) co_return false;
  memory_.hold_objects(step.bytes);
  co_return co_await check_heap();
}

Replay::Going Replay::check_heap() {
  const Bytes heap = executor_.memory.layout().heap;
  if (executor_.memory.live_heap() <= heap) co_return true;
  const Duration thrashing = time_to_run_out(heap);
  if (!co_await sleep(thrashing)) co_return false;
  metrics_.gc_time += thrashing;
  if (&node_ == &environment_.driver) co_return raise("java.lang.OutOfMemoryError", "Java heap space");
  environment_.executors.remove(
      executor_, {"Command exited with code 52 (java.lang.OutOfMemoryError: Java heap space)", true});
  co_return false;
}

Replay::Going Replay::play(const work::RunPython& step) {
  if (!co_await spend_cpu()) co_return false;
  memory_.hold_python(costs::kPythonWorker + step.largest_call * costs::kPythonExpansion);
  const ExecutorMemory& memory = executor_.memory;
  const Bytes limit = memory.layout().outside_heap;
  if (memory.python > limit) {
    const Bytes needed = memory.python;
    // The worker dies while it takes in its rows.
    charge(Cost::PythonByte, std::min(step.sent, limit).count());
    if (!co_await spend_cpu()) co_return false;
    environment_.executors.remove(
        executor_, {fmt::format("Command exited with code 137. Container killed for exceeding memory limits: "
                                "Python workers needed {} of the {} outside the heap",
                                spark_size_text(needed), spark_size_text(limit)),
                    true});
    co_return false;
  }
  charge(step.arrow ? Cost::ArrowRow : Cost::PickledRow, step.rows);
  charge(Cost::PythonByte, (step.sent + step.received).count());
  if (!co_await spend_cpu()) co_return false;
  if (!step.printed.empty()) environment_.on_worker_output(step.printed);
  co_return co_await sleep(step.slept);
}

// Executors pass a broadcast on to one another, so only the receiver's link limits it.
Replay::Going Replay::play(const work::ReadBroadcast& step) {
  const work::CacheBlockId block = environment_.own(broadcast_block(step.id));
  ExecutorMemory& memory = executor_.memory;
  join_table_ = std::max(join_table_, step.bytes);
  if (&node_ == &environment_.driver) co_return true;
  if (!memory.find(block)) {
    memory.store({.block = block, .bytes = step.bytes});
    if (!co_await use(node_.inbound(), step.bytes.count())) co_return false;
    charge(Cost::DeserializeByte, step.bytes.count());
  }
  memory.touch(block);
  // A table that storage has no room for must still be on the heap to be joined with.
  if (memory.find(block) != ExecutorMemory::Place::Memory) memory_.hold_objects(step.bytes);
  if (!co_await check_heap()) co_return false;
  co_return co_await use_disk(memory.take_pending_writes());
}

Replay::Going Replay::play(const work::WriteCache& step) {
  if (!co_await spend_cpu()) co_return false;
  work::WriteCache stored = step;
  stored.block = environment_.own(step.block);
  executor_.memory.store(stored);
  co_return co_await use_disk(executor_.memory.take_pending_writes());
}

Replay::Going Replay::play(const work::ReadCache& step) {
  if (!co_await spend_cpu()) co_return false;
  const work::CacheBlockId block = environment_.own(step.block);
  Executor* const holder = environment_.executors.holder_of(block, executor_);
  if (holder == nullptr) {
    FD_CHECK(step.rebuild != nullptr);
    for (const work::Step& earlier : step.rebuild->steps) {
      if (!co_await play_step(earlier)) co_return false;
    }
    co_return true;
  }
  holder->memory.touch(block);
  metrics_.input_bytes += step.bytes;
  metrics_.input_records += step.batches;
  std::vector<Flow> flows;
  if (holder->memory.find(block) == ExecutorMemory::Place::Disk) {
    flows.push_back(start(holder->node.disk().bandwidth(), step.bytes));
  }
  if (&holder->node != &node_) {
    flows.push_back(start(holder->node.outbound(), step.bytes));
    flows.push_back(start(node_.inbound(), step.bytes));
  }
  co_return co_await wait(task_.waiter);
}

}  // namespace firedrill::sim
