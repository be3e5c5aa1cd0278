#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/spark/memory/driver_memory.hpp"
#include "sim/spark/scheduler/dag_scheduler.hpp"

namespace firedrill::sim {

// A SparkContext. The engine calls it as straight-line code, and each call that would block the driver runs
// the event loop until it can return.
class Application final : public JobRunner {
 public:
  Application(Surroundings surroundings, const SparkSettings& settings);
  ~Application() override;

  JobId submit(Job job) override;
  JobId wait_any(std::span<const JobId> jobs) override;
  void cancel(JobId job) override;
  void spend(const work::DriverStep& step) override;
  void begin_query(const PlanDescription& plan) override;
  void update_query(const PlanDescription& plan) override;
  void end_query(const std::optional<SparkError>& error) override;
  int default_parallelism() override;
  [[nodiscard]] std::int64_t now_micros() const override;

  void stop();

  // What jobs and queries are called from now on.
  std::string call_site;
  std::optional<std::string> job_description;

  // For the cluster around it.
  [[nodiscard]] Executors& executors() { return environment_.executors; }
  [[nodiscard]] std::shared_ptr<Executors> share_executors() const { return environment_.running_executors; }
  [[nodiscard]] const SparkSettings& settings() const { return environment_.settings; }
  [[nodiscard]] const TaskScheduler& tasks() const { return scheduler_.tasks(); }
  [[nodiscard]] bool needs(const Node& node);  // It runs a task, or holds shuffle files or cached blocks.

 private:
  void drop_blocks(std::int64_t cache);

  Environment environment_;
  DagScheduler scheduler_{environment_};
  DriverMemory driver_{environment_.settings.driver_heap, environment_.store.request_time()};
  std::vector<int> open_queries_;
  bool stopped_ = false;
};

}  // namespace firedrill::sim
