#include "sim/spark/lookahead.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <ranges>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "sim/kernel/baton.hpp"

namespace firedrill::sim {

// Run by the first thread to claim it.
class Lookahead::Computation {
 public:
  Computation(const Stage& stage, int partition) : stage_(stage), partition_(partition) {}

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] Duration time_taken() const { return time_taken_; }

  void run_if_unclaimed() {
    if (claimed_.test() || claimed_.test_and_set()) return;
    const auto began = std::chrono::steady_clock::now();
    try {
      result_ = stage_.compute(partition_);
    } catch (...) {
      fault_ = std::current_exception();
    }
    time_taken_ = std::chrono::steady_clock::now() - began;
    finished_ = true;
    result_ready_.pass();
  }
  TaskResult await() {
    result_ready_.take();
    if (fault_) std::rethrow_exception(fault_);
    return std::move(result_);
  }
  void withdraw() { withdrawn_ = !claimed_.test_and_set(); }
  // The result is freed here, and not whenever a thread lets go of this object.
  void dispose() {
    if (!withdrawn_) await();
  }

 private:
  const Stage& stage_;
  int partition_;
  std::atomic_flag claimed_;
  std::atomic<bool> finished_ = false;
  Baton result_ready_;
  bool withdrawn_ = false;
  TaskResult result_;
  std::exception_ptr fault_;
  Duration time_taken_{};
};

struct Lookahead::Threads : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

Lookahead::Lookahead(int threads) : thread_count_(std::max(threads, 1)) {}
Lookahead::~Lookahead() = default;

// Waking a thread takes longer than a small task does, so those are foreseen many at a time. The smallest
// take less than bringing their result over from another core.
std::size_t Lookahead::wanted(const Stage& stage) {
  constexpr std::int64_t kLeastPerThread = 4;
  constexpr std::int64_t kMostPerThread = 128;
  constexpr Duration kWorthWakingFor = std::chrono::milliseconds(1);
  constexpr Duration kWorthSharing = std::chrono::microseconds(8);
  const auto& [foreseen, usual_time] = foreseen_[&stage];
  if (thread_count_ == 1 || usual_time < kWorthSharing) return 0;
  const std::int64_t batch = std::min(kWorthWakingFor / usual_time, kMostPerThread);
  if (batch <= kLeastPerThread) return kLeastPerThread * thread_count_;
  return std::ssize(foreseen) > batch * thread_count_ / 2 ? 0 : batch * thread_count_;
}

void Lookahead::foresee(const Stage& stage, std::span<const int> partitions) {
  std::vector<std::shared_ptr<Computation>> added;
  for (const int partition : partitions) {
    std::shared_ptr<Computation>& computation = foreseen_[&stage].by_partition[partition];
    if (!computation) added.push_back(computation = std::make_shared<Computation>(stage, partition));
  }
  if (added.empty()) return;
  if (!threads_) threads_ = std::make_unique<Threads>(thread_count_ - 1);
  const auto batch = std::make_shared<const decltype(added)>(std::move(added));
  for (int helper = 0; helper < std::min<std::int64_t>(thread_count_ - 1, std::ssize(*batch)); ++helper) {
    boost::asio::post(*threads_, [batch] {
      for (const auto& computation : *batch) computation->run_if_unclaimed();
    });
  }
}

TaskResult Lookahead::take(const Stage& stage, int partition) {
  auto& [foreseen, usual_time] = foreseen_[&stage];
  const auto entry = foreseen.extract(partition);
  Computation unforeseen(stage, partition);
  Computation& next = entry ? *entry.mapped() : unforeseen;
  next.run_if_unclaimed();
  // If another thread has it, this one works on later tasks meanwhile.
  for (auto other = foreseen.begin(); other != foreseen.end() && !next.finished(); ++other) {
    other->second->run_if_unclaimed();
  }
  TaskResult result = next.await();
  // One slow task among quick ones, or a pause of the host, should not change the pace.
  usual_time += (std::min(next.time_taken(), 8 * usual_time) - usual_time) / 8;
  return result;
}

void Lookahead::discard(const Stage& stage) {
  const auto entry = foreseen_.extract(&stage);
  if (!entry) return;
  const auto computations = entry.mapped().by_partition | std::views::values;
  for (const auto& computation : computations) computation->withdraw();
  for (const auto& computation : computations) computation->dispose();
}

void Lookahead::discard_all() {
  while (!foreseen_.empty()) discard(*foreseen_.begin()->first);
}

}  // namespace firedrill::sim
