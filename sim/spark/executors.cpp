#include "sim/spark/executors.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/spark/costs.hpp"

namespace firedrill::sim {
namespace {

// The last moment, not after `limit`, of a tick that began at `origin`.
Instant last_tick(Instant origin, Duration period, Instant limit) {
  return limit - (limit - origin) % period;
}

}  // namespace

void Executors::start_on(Node& node) {
  for (int count = 0; count < settings_.executors_per_node; ++count) start_one(node);
}

void Executors::start_one(Node& node) {
  if (settings_.most_executors && std::ranges::distance(registered()) >= *settings_.most_executors) return;
  const int id = static_cast<int>(records_.size());
  executors_.emplace_back(id, node, ExecutorMemory(settings_.memory), settings_.slots);
  if (settings_.slots > 0) with_free_slots_.push_back(&executors_.back());
  records_.push_back({.id = id,
                      .node = node.id(),
                      .host = node.host(),
                      .cores = settings_.executor_cores,
                      .heap = settings_.memory.heap,
                      .unified_memory = settings_.memory.unified,
                      .added = loop_.now()});
  offer_soon();
}

void Executors::remove(Executor& executor, const ExecutorLoss& loss) {
  if (!std::exchange(executor.registered, false)) return;
  std::erase(with_free_slots_, &executor);
  ExecutorRecord& record = records_[executor.id];
  record.removed = loop_.now();
  record.removal_reason = loss.reason;
  for (const auto& [number, client] : clients_) client.executor_removed(executor, loss);
  restart_later(executor.node);
}

void Executors::restart_later(Node& node) {
  if (node.gone()) return;
  const Instant ready = later(std::max(loop_.now(), node.silent_until()), costs::kStartExecutor);
  timers_.push_back(
      loop_.at(ready, [this, &node] { node.reachable() ? start_one(node) : restart_later(node); }));
}

void Executors::expect_timeout(Node& node) {
  const Instant since = node.silent_since();
  for (Executor& executor : on(node)) {
    if (!executor.registered) continue;
    const Instant heard = last_tick(records_[executor.id].added, settings_.heartbeat, since);
    const Instant check =
        later(last_tick(started_, settings_.timeout_check, later(heard, settings_.network_timeout)),
              settings_.timeout_check);
    timers_.push_back(loop_.at(check, [this, &executor, since, silence = check - heard] {
      if (executor.node.reachable() || executor.node.silent_since() != since) return;
      remove(executor, {fmt::format("Executor heartbeat timed out after {} ms", whole_ms(silence)), true});
    }));
  }
}

int Executors::join(Client client) {
  clients_.emplace(joined_, std::move(client));
  return joined_++;
}

void Executors::leave(int client) {
  clients_.erase(client);
  if (clients_.empty()) timers_.clear();
}

void Executors::offer_soon() {
  next_offer_ = loop_.after({}, [this] {
    std::vector<std::pair<int, int>> turns;
    for (const auto& [number, client] : clients_) turns.emplace_back(client.running_tasks(), number);
    std::ranges::sort(turns);
    for (const auto& [running, number] : turns) clients_.at(number).offer();
  });
}

void Executors::take_slot(Executor& executor) {
  if (--executor.free_slots == 0) std::erase(with_free_slots_, &executor);
}

void Executors::free_slot(Executor& executor) {
  if (++executor.free_slots != 1 || !executor.registered) return;
  with_free_slots_.insert(std::ranges::lower_bound(with_free_slots_, executor.id, {}, &Executor::id),
                          &executor);
}

Executor* Executors::find(int id) {
  return id >= first_id_ && id - first_id_ < std::ssize(executors_) ? &executors_[id - first_id_] : nullptr;
}

Executor* Executors::holder_of(work::CacheBlockId block, Executor& preferred) {
  if (preferred.memory.find(block)) return &preferred;
  for (Executor& executor : registered()) {
    if (executor.node.reachable() && executor.memory.find(block)) return &executor;
  }
  return nullptr;
}

}  // namespace firedrill::sim
