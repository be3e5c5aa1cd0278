#include <catch2/catch_test_macros.hpp>

#include "sim/spark/memory/driver_memory.hpp"
#include "sim/spark/memory/task_memory.hpp"
#include "sim/spark/settings.hpp"

// The exact figures are what Spark 4.1 reported for the same heap, cores and rows.
namespace firedrill::sim {
namespace {

using Holder = work::HoldRows::Holder;
using Next = TaskMemory::Growth::Next;
using Place = ExecutorMemory::Place;

ExecutorMemory default_executor() { return ExecutorMemory(local_settings(Conf{}).memory); }

work::HoldRows rows_of_24_bytes(Holder holder, std::int64_t rows) {
  return {.holder = holder,
          .rows = rows,
          .bytes = Bytes{24} * rows,
          .compressed = Bytes{12} * rows,
          .radix = true};
}

struct Held {
  Next end = Next::Continue;
  Bytes spilled;
};

Held hold(TaskMemory& memory, const work::HoldRows& rows) {
  memory.open(rows);
  Held held;
  while (held.end == Next::Continue) {
    const TaskMemory::Growth growth = memory.grow();
    held = {growth.next, held.spilled + growth.spill.memory};
  }
  return held;
}

Bytes peak_of(const work::HoldRows& rows) {
  ExecutorMemory executor = default_executor();
  TaskMemory memory(executor, 0);
  hold(memory, rows);
  return memory.peak();
}

TEST_CASE("a heap of 1 GB is laid out as Spark lays it out") {
  const MemoryLayout layout = default_executor().layout();
  CHECK(layout.unified == Bytes{455501414});
  CHECK(layout.page == Bytes{4194288});
}

TEST_CASE("small operators have Spark's peaks") {
  work::HoldRows partial = rows_of_24_bytes(Holder::HashAggregate, 10);
  partial.fast_map = true;
  CHECK(peak_of(rows_of_24_bytes(Holder::Sort, 0)) == Bytes{65536});
  CHECK(peak_of(rows_of_24_bytes(Holder::Sort, 10)) == Bytes{4259824});
  CHECK(peak_of(partial) == Bytes{262144});
  CHECK(peak_of(rows_of_24_bytes(Holder::HashAggregate, 10)) == Bytes{4456432});
}

TEST_CASE("a sort of 15 million rows spills what Spark's does") {
  ExecutorMemory executor = default_executor();
  TaskMemory memory(executor, 0);
  CHECK(hold(memory, rows_of_24_bytes(Holder::Sort, 15'000'000)).spilled == Bytes{364903056});
  CHECK(memory.peak() == Bytes{255852080});
}

TEST_CASE("rows that fit alone spill when tasks share the pool") {
  const auto spilled_beside = [](int others) {
    ExecutorMemory executor = default_executor();
    for (int other = 1; other <= others; ++other) executor.join(other);
    TaskMemory memory(executor, 0);
    return hold(memory, rows_of_24_bytes(Holder::Sort, 3'000'000)).spilled;
  };
  CHECK(spilled_beside(0) == Bytes{});
  CHECK(spilled_beside(3) > Bytes{});
}

TEST_CASE("an earlier sort spills to make room for a hash table, which cannot spill itself") {
  ExecutorMemory executor = default_executor();
  TaskMemory memory(executor, 0);
  REQUIRE(hold(memory, rows_of_24_bytes(Holder::Sort, 4'000'000)).spilled == Bytes{});
  const Held fitting = hold(memory, rows_of_24_bytes(Holder::HashJoin, 4'000'000));
  CHECK(fitting.end == Next::Done);
  CHECK(fitting.spilled > Bytes{});
  CHECK(hold(memory, rows_of_24_bytes(Holder::HashJoin, 20'000'000)).end == Next::OutOfMemory);
}

TEST_CASE("a latecomer waits for its half share, and gets it when the other leaves") {
  ExecutorMemory executor = default_executor();
  executor.join(1);
  executor.acquire(1, executor.layout().unified - kibibytes(1));
  TaskMemory memory(executor, 2);
  REQUIRE(hold(memory, rows_of_24_bytes(Holder::Sort, 1000)).end == Next::Wait);
  TaskMemory third(executor, 3);
  third.join_pool();
  bool woken = false;
  executor.notify_when_freed(2, [&] { woken = true; });
  REQUIRE(hold(third, rows_of_24_bytes(Holder::Sort, 1000)).end == Next::Wait);
  CHECK_FALSE(woken);  // Or the two would wake each other for ever.
  executor.leave(1);
  CHECK(woken);
  CHECK(memory.grow().next == Next::Continue);
}

TEST_CASE("cached blocks give way, the least recently used first") {
  ExecutorMemory executor = default_executor();
  for (int partition = 0; partition < 5; ++partition) executor.store({{1, partition}, mebibytes(100)});
  REQUIRE(executor.find({1, 3}) == Place::Memory);
  REQUIRE(executor.find({1, 4}) == Place::Disk);  // Not at the expense of its own cache.
  executor.touch({1, 0});

  SECTION("to another cache") {
    executor.store({{2, 0}, mebibytes(100)});
    CHECK(executor.find({2, 0}) == Place::Memory);
    CHECK(executor.find({1, 0}) == Place::Memory);
    CHECK(executor.find({1, 1}) == Place::Disk);
    CHECK(executor.take_pending_writes() == mebibytes(200));
  }
  SECTION("to execution, but only down to the protected half") {
    executor.join(0);
    CHECK(executor.offer(0, gibibytes(1)) == executor.layout().unified - executor.layout().protected_storage);
    CHECK(executor.find({1, 2}) == Place::Disk);
    CHECK(executor.find({1, 3}) == Place::Memory);
  }
  SECTION("and are gone once dropped") {
    executor.drop(1);
    executor.join(0);
    CHECK_FALSE(executor.holds_blocks());
    CHECK(executor.offer(0, gibibytes(1)) == executor.layout().unified);
  }
}

TEST_CASE("the driver slows as its heap fills, and fails when it is full") {
  DriverMemory driver(gibibytes(1), {});
  const auto collect = [&](std::int64_t size) {
    return driver.perform(work::ReceiveRows{1000, mebibytes(size)});
  };
  CHECK_FALSE(collect(100).unresponsive);
  CHECK(collect(900).unresponsive);
  CHECK_FALSE(collect(900).error);
  CHECK(collect(1000).error);

  REQUIRE_FALSE(driver.perform(work::BuildBroadcast{7, 1000, mebibytes(400)}).error);
  CHECK(collect(600).error);
  CHECK(driver.end_query() == std::vector<std::int64_t>{7});
  CHECK_FALSE(collect(600).error);
  CHECK(driver.perform(work::ListFiles{1, 2'000'000}).error);
}

}  // namespace
}  // namespace firedrill::sim
