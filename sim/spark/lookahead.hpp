#pragma once

#include <map>
#include <memory>
#include <span>

#include "engine/runtime/stage.hpp"

namespace firedrill::sim {

// Computes tasks on the host's threads a little before the simulation launches them. Whatever take()
// returns is what computing the task at that moment would give, so threads cannot change a result.
class Lookahead {
 public:
  explicit Lookahead(int threads);  // The caller's own among them.
  ~Lookahead();

  // How many of the stage's next tasks are worth foreseeing now.
  [[nodiscard]] std::size_t wanted(const Stage& stage);
  // The stage must live until its tasks are taken or discarded.
  void foresee(const Stage& stage, std::span<const int> partitions);
  [[nodiscard]] TaskResult take(const Stage& stage, int partition);

  // Both return once no thread is at work on what they discard.
  void discard(const Stage& stage);
  void discard_all();

 private:
  class Computation;
  struct Threads;
  struct Foreseen {
    std::map<int, std::shared_ptr<Computation>> by_partition;
    Duration usual_time = std::chrono::milliseconds(1);  // Of the host, for one of its latest tasks.
  };

  int thread_count_;
  std::map<const Stage*, Foreseen> foreseen_;
  std::unique_ptr<Threads> threads_;  // Started when first needed.
};

}  // namespace firedrill::sim
