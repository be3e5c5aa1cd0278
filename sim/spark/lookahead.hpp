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

  [[nodiscard]] std::size_t window() const;  // How many tasks of a stage are worth foreseeing.
  // The stage must live until its tasks are taken or discarded.
  void foresee(const Stage& stage, std::span<const int> partitions);
  [[nodiscard]] TaskResult take(const Stage& stage, int partition);

  // Both return once no thread is at work on what they discard.
  void discard(const Stage& stage);
  void discard_all();

 private:
  class Computation;
  struct Threads;

  int thread_count_;
  std::map<const Stage*, std::map<int, std::shared_ptr<Computation>>> foreseen_;  // By partition.
  std::unique_ptr<Threads> threads_;  // Started when first needed.
};

}  // namespace firedrill::sim
