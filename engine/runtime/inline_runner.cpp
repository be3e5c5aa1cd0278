#include <algorithm>

#include "engine/runtime/runtime.hpp"

namespace firedrill {
namespace {

class InlineRunner final : public JobRunner {
 public:
  InlineRunner(int parallelism, std::int64_t now_micros)
      : parallelism_(parallelism), now_micros_(now_micros) {}

  JobId submit(Job job) override {
    std::optional<SparkError> failure;
    try {
      run_tasks(*job.stage, job.partitions);
    } catch (const SparkError& error) {
      failure = error;
    }
    failures_.push_back(std::move(failure));
    return static_cast<JobId>(failures_.size() - 1);
  }

  JobId wait_any(std::span<const JobId> jobs) override {
    if (const auto& failure = failures_[std::to_underlying(jobs.front())]) throw SparkError(*failure);
    return jobs.front();
  }

  void cancel(JobId /*job*/) override {}
  void spend(const work::DriverStep& /*step*/) override {}
  void begin_query(const PlanDescription& /*plan*/) override {}
  void update_query(const PlanDescription& /*plan*/) override {}
  void end_query(const std::optional<SparkError>& /*error*/) override {}
  int default_parallelism() override { return parallelism_; }
  [[nodiscard]] std::int64_t now_micros() const override { return now_micros_; }

 private:
  static void run_tasks(Stage& stage, const std::vector<int>& partitions) {
    if (partitions.empty()) return;
    for (const std::shared_ptr<Shuffle>& parent : stage.parents) {
      std::vector<int> missing;
      for (int map = 0; map < std::ssize(parent->outputs); ++map) {
        if (!parent->outputs[map]) missing.push_back(map);
      }
      if (!missing.empty()) run_tasks(*parent->map_stage, missing);
    }
    for (const int partition : partitions) {
      TaskResult result = stage.compute(partition);
      if (result.profile.error) throw SparkError(*result.profile.error);
      stage.commit(partition, std::move(result));
    }
  }

  int parallelism_;
  std::int64_t now_micros_;
  std::vector<std::optional<SparkError>> failures_;
};

}  // namespace

std::unique_ptr<JobRunner> make_inline_runner(int default_parallelism, std::int64_t now_micros) {
  return std::make_unique<InlineRunner>(default_parallelism, now_micros);
}

}  // namespace firedrill
