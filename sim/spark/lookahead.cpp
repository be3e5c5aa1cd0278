#include "sim/spark/lookahead.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace firedrill::sim {
namespace {

constexpr std::size_t kForeseenPerThread = 4;

}  // namespace

// Run by the first thread to claim it.
class Lookahead::Computation {
 public:
  Computation(const Stage& stage, int partition)
      : stage_(&stage),
        partition_(partition),
        task_([&stage, partition] { return stage.compute(partition); }) {}

  [[nodiscard]] bool of(const Stage& stage) const { return stage_ == &stage; }
  [[nodiscard]] bool of(const Stage& stage, int partition) const {
    return of(stage) && partition_ == partition;
  }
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
  const Stage* stage_;
  int partition_;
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

std::size_t Lookahead::window() const { return thread_count_ == 1 ? 0 : kForeseenPerThread * thread_count_; }

void Lookahead::foresee(const Stage& stage, std::span<const int> partitions) {
  for (const int partition : partitions) {
    if (std::ranges::any_of(foreseen_, [&](const auto& other) { return other->of(stage, partition); }))
      continue;
    if (!threads_) threads_ = std::make_unique<Threads>(thread_count_ - 1);
    foreseen_.push_back(std::make_shared<Computation>(stage, partition));
    boost::asio::post(*threads_, [computation = foreseen_.back()] { computation->run_if_unclaimed(); });
  }
}

TaskResult Lookahead::take(const Stage& stage, int partition) {
  const auto found =
      std::ranges::find_if(foreseen_, [&](const auto& other) { return other->of(stage, partition); });
  if (found == foreseen_.end()) return stage.compute(partition);
  const std::shared_ptr<Computation> wanted = *found;
  foreseen_.erase(found);

  wanted->run_if_unclaimed();
  for (auto next = foreseen_.begin(); next != foreseen_.end() && !wanted->finished(); ++next) {
    (*next)->run_if_unclaimed();
  }
  return wanted->await();
}

void Lookahead::discard(const Stage& stage) {
  auto doomed =
      foreseen_ | std::views::filter([&](const auto& computation) { return computation->of(stage); });
  for (const auto& computation : doomed) computation->withdraw();
  for (const auto& computation : doomed) computation->dispose();
  std::erase_if(foreseen_, [&](const auto& computation) { return computation->of(stage); });
}

void Lookahead::discard_all() {
  for (const auto& computation : foreseen_) computation->withdraw();
  for (const auto& computation : foreseen_) computation->dispose();
  foreseen_.clear();
}

}  // namespace firedrill::sim
