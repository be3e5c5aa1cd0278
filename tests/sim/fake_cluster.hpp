#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "engine/io/file_system.hpp"
#include "sim/platform/cluster.hpp"
#include "sim/platform/program_host.hpp"
#include "sim/platform/story.hpp"

// A cluster that runs stages with given profiles, and no engine.
namespace firedrill::sim::testing {

inline work::Compute seconds_of_cpu(double seconds) {
  return {work::Operation::Generate,
          static_cast<std::int64_t>(seconds * 1e9 / price_of(Cost::GenerateRow).nanoseconds)};
}

class FakeStage final : public Stage {
 public:
  using Script = std::function<WorkProfile(int partition)>;
  static constexpr Bytes kBlock = mebibytes(1);

  FakeStage(int count, Script script) : script_(std::move(script)) { tasks = count; }

  [[nodiscard]] TaskResult compute(int partition) const override {
    TaskResult result;
    for (const auto& parent : parents) {
      const ShuffleSlice slice{0, parent->map_stage->tasks, partition, partition + 1};
      result.profile.steps.emplace_back(work::FetchShuffle{parent, slice});
    }
    const WorkProfile own = script_(partition);
    result.profile.steps.append_range(own.steps);
    result.profile.error = own.error;
    if (shuffle_ != nullptr) {
      result.profile.steps.emplace_back(work::WriteShuffle{kBlock * shuffle_->reducers});
      MapOutput written{.reducers = shuffle_->reducers};
      for (int reducer = 0; reducer < written.reducers; ++reducer)
        written.blocks.push_back({reducer, kBlock});
      result.map_output = std::make_shared<MapOutput>(std::move(written));
    }
    return result;
  }

  void commit(int partition, TaskResult result) override {
    ++commits[partition];
    if (shuffle_ != nullptr) shuffle_->outputs[partition] = std::move(result.map_output);
  }

  void read_from(const std::shared_ptr<FakeStage>& map_stage, int shuffle_id) {
    parents.push_back(std::make_shared<Shuffle>(shuffle_id, tasks, map_stage));
    parents.back()->outputs.resize(map_stage->tasks);
    map_stage->output = map_stage->shuffle_ = parents.back().get();
  }

  [[nodiscard]] bool committed_each_once() const {
    return std::ssize(commits) == tasks &&
           std::ranges::all_of(commits, [](auto entry) { return entry.second == 1; });
  }

  std::map<int, int> commits;

 private:
  Script script_;
  Shuffle* shuffle_ = nullptr;
};

inline std::shared_ptr<FakeStage> stage_of(int tasks, const std::vector<work::Step>& steps) {
  return std::make_shared<FakeStage>(tasks, [steps](int) { return WorkProfile{steps}; });
}

struct Setup {
  ClusterSpec cluster;
  std::vector<Event> events;
  std::uint64_t seed = 0;
  int threads = 1;
};

class TestCluster {
 public:
  explicit TestCluster(const Setup& setup = {})
      : simulation_{.options = {.seed = setup.seed, .threads = setup.threads},
                    .files = local_file_system(),
                    .clusters = {setup.cluster},
                    .events = setup.events} {
    const Conf conf = starting_conf(simulation_, &setup.cluster);
    story_.arm();
    Cluster& cluster = *workspace_.clusters.shared("");
    cluster.prepare({}, nullptr);
    Surroundings around{
        loop,  cluster.driver(),        workspace_.store, *simulation_.files, workspace_.lookahead,
        spark, RandomStream(setup.seed)};
    around.on_stage_progress = [this](int stage, double share) {
      workspace_.observer->stage_progressed("", stage, share);
    };
    application = std::make_unique<Application>(std::move(around), cluster.settings_for(conf));
    cluster.attach(*application, conf);
    workspace_.observer->executors_started();
  }

  [[nodiscard]] const std::vector<ExecutorRecord>& executors() const {
    return application->executors().records();
  }

  // The job's error, or "".
  std::string run(const std::shared_ptr<Stage>& stage) {
    try {
      application->run({stage, std::views::iota(0, stage->tasks) | std::ranges::to<std::vector>()});
    } catch (const SparkError& error) {
      return error.what();
    }
    return "";
  }

  [[nodiscard]] std::vector<TaskRecord> tasks_where(
      const std::function<bool(const TaskRecord&)>& wanted) const {
    return spark.stages | std::views::transform(&StageRecord::tasks) | std::views::join |
           std::views::filter(wanted) | std::ranges::to<std::vector>();
  }
  [[nodiscard]] std::vector<TaskRecord> failures(TaskFailure::Kind kind) const {
    return tasks_where([&](const TaskRecord& task) { return task.failure && task.failure->kind == kind; });
  }

 private:
  Simulation simulation_;
  Workspace workspace_{simulation_};
  Story story_{workspace_};

 public:
  EventLoop& loop = workspace_.loop;
  Record& record = workspace_.record;
  ApplicationRecord spark;
  std::unique_ptr<Application> application;  // Last, so that it stops first.
};

}  // namespace firedrill::sim::testing
