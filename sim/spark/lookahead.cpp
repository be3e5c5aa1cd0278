#include "sim/spark/lookahead.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace firedrill::sim {

// Run by the first thread to claim it.
class Lookahead::Computation {
 public:
  Computation(const Stage& stage, int partition)
      : task_([&stage, partition] { return stage.compute(partition); }) {}

  [[nodiscard]] bool finished() const { return result_.wait_for(Duration{}) == std::future_status::ready; }

  void run_if_unclaimed() {
    if (!claimed_.test_and_set()) task_();
  }
  TaskResult await() { return result_.get(); }
  void withdraw() { withdrawn_ = !claimed_.test_and_set(); }
  // The result is freed here, and not whenever a thread lets go of this object.
  void dispose() {
    if (!withdrawn_) await();
  }

 private:
  std::atomic_flag claimed_;
  bool withdrawn_ = false;
  std::packaged_task<TaskResult()> task_;
  std::future<TaskResult> result_ = task_.get_future();
};

struct Lookahead::Threads : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

Lookahead::Lookahead(int threads) : thread_count_(std::max(threads, 1)) {}
Lookahead::~Lookahead() = default;

std::size_t Lookahead::window() const {
  constexpr std::size_t kForeseenPerThread = 4;
  return thread_count_ == 1 ? 0 : kForeseenPerThread * thread_count_;
}

void Lookahead::foresee(const Stage& stage, std::span<const int> partitions) {
  for (const int partition : partitions) {
    std::shared_ptr<Computation>& computation = foreseen_[&stage][partition];
    if (computation) continue;
    if (!threads_) threads_ = std::make_unique<Threads>(thread_count_ - 1);
    computation = std::make_shared<Computation>(stage, partition);
    boost::asio::post(*threads_, [computation] { computation->run_if_unclaimed(); });
  }
}

TaskResult Lookahead::take(const Stage& stage, int partition) {
  auto& of_stage = foreseen_[&stage];
  const auto entry = of_stage.extract(partition);
  if (!entry) return stage.compute(partition);
  Computation& wanted = *entry.mapped();
  wanted.run_if_unclaimed();
  // If another thread has it, this one works on later tasks meanwhile.
  for (auto next = of_stage.begin(); next != of_stage.end() && !wanted.finished(); ++next) {
    next->second->run_if_unclaimed();
  }
  return wanted.await();
}

void Lookahead::discard(const Stage& stage) {
  const auto entry = foreseen_.extract(&stage);
  if (!entry) return;
  for (const auto& [partition, computation] : entry.mapped()) computation->withdraw();
  for (const auto& [partition, computation] : entry.mapped()) computation->dispose();
}

void Lookahead::discard_all() {
  while (!foreseen_.empty()) discard(*foreseen_.begin()->first);
}

}  // namespace firedrill::sim
