#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "engine/runtime/stage.hpp"
#include "sim/spark/costs.hpp"

namespace firedrill::sim {

// The tasks of one attempt at a stage, and how each stands: Spark's TaskSetManager.
class TaskSet {
 public:
  struct Task {
    int partition = 0;
    int launches = 0;
    int running = 0;
    int failures = 0;  // That count.
    bool done = false;
    bool speculated = false;
  };

  // `partitions` ascend. `record` indexes the application's stages.
  TaskSet(std::shared_ptr<Stage> stage, std::size_t record, const std::vector<int>& partitions);

  [[nodiscard]] const std::shared_ptr<Stage>& stage() const { return stage_; }
  [[nodiscard]] std::size_t record() const { return record_; }
  [[nodiscard]] int size() const { return static_cast<int>(tasks_.size()); }
  [[nodiscard]] int done() const { return done_; }
  [[nodiscard]] Task& operator[](int index) { return tasks_[index]; }
  [[nodiscard]] std::optional<int> index_of(int partition) const;

  [[nodiscard]] int pending() const { return static_cast<int>(pending_.size()); }
  [[nodiscard]] std::optional<int> take_pending();
  [[nodiscard]] std::vector<int> next_partitions(std::size_t most) const;
  void retry(int index);  // Ahead of those not yet started.
  void mark_done(int index);

  // Of its successful tasks.
  void add_success(Duration duration, std::int64_t records);
  [[nodiscard]] int successes() const { return static_cast<int>(shorter_half_.size() + longer_half_.size()); }
  [[nodiscard]] Duration median_duration() const { return longer_half_.top(); }
  [[nodiscard]] double records_per_nanosecond() const;
  WorkDone work{};
  Bytes result_size;

  bool open = true;  // A closed set launches nothing, though its tasks may still run.

 private:
  std::shared_ptr<Stage> stage_;
  std::size_t record_;
  std::vector<Task> tasks_;
  std::deque<int> pending_;
  int done_ = 0;
  std::priority_queue<Duration> shorter_half_;
  std::priority_queue<Duration, std::vector<Duration>, std::greater<>> longer_half_;  // It has the odd one.
  double total_nanoseconds_ = 0;
  double total_records_ = 0;
};

}  // namespace firedrill::sim
