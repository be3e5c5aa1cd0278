#pragma once

#include <deque>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "sim/hardware/node.hpp"
#include "sim/record/record.hpp"
#include "sim/spark/settings.hpp"

namespace firedrill::sim {

// It outlives its removal, so that the tasks that ran on it can unwind.
struct Executor {
  int id;
  Node& node;
  ExecutorMemory memory;
  int free_slots;          // Changed through Executors.
  bool registered = true;  // As far as the driver knows, it is alive.
};

struct ExecutorLoss {
  std::string reason;
  bool caused_by_tasks = false;
};

// The executors of a cluster, which the applications on it share: a free slot goes to the one that has the
// fewest tasks running, as with a fair pool for each.
// Models: a process that exits, which the driver notices at once; a node that falls silent, which it
// notices by missed heartbeats; and the worker that starts a new executor in place of each.
// Omits: excluding executors on which tasks fail, graceful decommissioning, and a limit on restarts.
class Executors {
 public:
  // An application's scheduler.
  struct Client {
    std::function<void()> offer;
    std::function<int()> running_tasks;
    std::function<void(Executor&, const ExecutorLoss&)> executor_removed;
  };

  // Ids go on from those of the `earlier` ones.
  Executors(EventLoop& loop, const SparkSettings& settings, std::vector<ExecutorRecord> earlier)
      : loop_(loop),
        settings_(settings),
        records_(std::move(earlier)),
        first_id_(static_cast<int>(records_.size())) {}

  int join(Client client);  // Returns the client's number.
  void leave(int client);
  void offer_soon();
  [[nodiscard]] const std::vector<ExecutorRecord>& records() const { return records_; }

  void start_on(Node& node);  // As many as fit.
  void remove(Executor& executor, const ExecutorLoss& loss);
  void expect_timeout(Node& node);  // Call it when the node has been cut off.

  void take_slot(Executor& executor);
  void free_slot(Executor& executor);
  [[nodiscard]] const std::vector<Executor*>& with_free_slots() const { return with_free_slots_; }  // By id.

  [[nodiscard]] Executor* find(int id);  // Also one that was removed.
  [[nodiscard]] auto registered() { return executors_ | std::views::filter(&Executor::registered); }
  [[nodiscard]] auto on(const Node& node) {
    return executors_ | std::views::filter([&node](const Executor& each) { return &each.node == &node; });
  }
  // Who has a cached block: `preferred` if it does, else any that can be reached.
  [[nodiscard]] Executor* holder_of(work::CacheBlockId block, Executor& preferred);

 private:
  void start_one(Node& node);
  void restart_later(Node& node);

  EventLoop& loop_;
  SparkSettings settings_;
  std::vector<ExecutorRecord> records_;
  int first_id_;
  Instant started_ = loop_.now();
  std::deque<Executor> executors_;
  std::vector<Executor*> with_free_slots_;  // Only registered ones.
  std::vector<Timer> timers_;
  std::map<int, Client> clients_;
  int joined_ = 0;
  Timer next_offer_;
};

}  // namespace firedrill::sim
