#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sim/record/json.hpp"
#include "tests/sim/fake_cluster.hpp"

namespace firedrill::sim::testing {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using Kind = TaskFailure::Kind;

struct MapReduce {
  explicit MapReduce(int tasks = 32)
      : map(stage_of(tasks, {seconds_of_cpu(10)})), reduce(stage_of(tasks, {seconds_of_cpu(10)})) {
    reduce->read_from(map, 0);
  }
  [[nodiscard]] bool committed_each_once() const {
    return map->committed_each_once() && reduce->committed_each_once();
  }

  std::shared_ptr<FakeStage> map;
  std::shared_ptr<FakeStage> reduce;
};

using Attempts = std::vector<std::pair<int, int>>;

Attempts stage_attempts(const TestCluster& cluster) {
  Attempts attempts;
  for (const StageRecord& stage : cluster.spark.stages) attempts.emplace_back(stage.id, stage.attempt);
  return attempts;
}

TEST_CASE("tasks run in waves, and a later job skips a finished shuffle under a new id") {
  TestCluster cluster;
  const MapReduce job;
  REQUIRE(cluster.run(job.reduce).empty());
  CHECK(job.committed_each_once());
  CHECK(cluster.spark.stages[0].duration > 37s);  // Four waves on eight cores.
  CHECK(cluster.spark.stages[0].duration < 46s);
  for (const TaskRecord& task : cluster.spark.stages[1].tasks) {
    CHECK(task.metrics.shuffle_local_bytes + task.metrics.shuffle_remote_bytes == FakeStage::kBlock * 32);
  }
  REQUIRE(cluster.run(job.reduce).empty());
  CHECK(stage_attempts(cluster) == Attempts{{0, 0}, {1, 0}, {3, 0}});
}

TEST_CASE("a task that fails four times aborts the job with its own error") {
  TestCluster cluster;
  const auto stage = std::make_shared<FakeStage>(20, [](int partition) {
    if (partition != 3) return WorkProfile{{seconds_of_cpu(60)}};
    return WorkProfile{{seconds_of_cpu(1)}, SparkError(ErrorClass::Arithmetic, "DIVIDE_BY_ZERO", "No.")};
  });
  CHECK_THAT(cluster.run(stage), Catch::Matchers::StartsWith("[DIVIDE_BY_ZERO]"));
  CHECK(cluster.failures(Kind::Exception).size() == 4);
  CHECK(cluster.failures(Kind::Killed).size() == 7);
  CHECK(stage->commits.empty());
}

TEST_CASE("an executor lost during a map stage has its finished tasks run again") {
  TestCluster cluster({.events = {{trigger::AtStage{0, 0.5}, action::Strike{action::KillExecutor{1}}}}});
  const MapReduce job;
  REQUIRE(cluster.run(job.reduce).empty());
  CHECK(stage_attempts(cluster) == Attempts{{0, 0}, {1, 0}});
  CHECK(cluster.tasks_where([](const TaskRecord& task) { return task.resubmitted.has_value(); }).size() == 8);
  CHECK(cluster.executors().size() == 3);
  CHECK(job.committed_each_once());
}

TEST_CASE("an executor lost after a map stage fails a fetch, and both stages are attempted again") {
  Setup setup{.events = {{trigger::AtStage{1, 0.25}, action::Strike{action::KillExecutor{1}}}}};
  Attempts expected{{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  SECTION("by default") {}
  SECTION("unless a shuffle service has its files") {
    setup.cluster.spark_conf = {{"spark.shuffle.service.enabled", "true"}};
    expected.resize(2);
  }
  TestCluster cluster(setup);
  const MapReduce job;
  REQUIRE(cluster.run(job.reduce).empty());
  CHECK(stage_attempts(cluster) == expected);
  CHECK(job.committed_each_once());
}

TEST_CASE("a lost node is noticed by its missed heartbeats, and replaced") {
  TestCluster cluster({.events = {{trigger::AtStage{0, 0.25}, action::Strike{action::LoseNode{0}}}}});
  const MapReduce job;
  REQUIRE(cluster.run(job.reduce).empty());
  const Duration silence = cluster.executors()[0].removed.value_or(Instant{}) - cluster.record.actions[0].at;
  CHECK(silence > 110s);
  CHECK(silence <= 180s);
  CHECK(cluster.executors().back().node == 2);
}

TEST_CASE("a short network partition only delays, and a long one costs the executor") {
  const auto executors_after = [](Duration lasts) {
    TestCluster cluster(
        {.events = {{trigger::AtStage{1, 0.25}, action::Strike{action::PartitionNetwork{0, lasts}}}}});
    REQUIRE(cluster.run(MapReduce().reduce).empty());
    CHECK(cluster.spark.stages[1].duration > 60s);
    return std::ranges::count_if(cluster.executors(), [](const auto& each) { return !each.removed; });
  };
  CHECK(executors_after(1min) == 2);
  CHECK(executors_after(1h) == 1);
}

TEST_CASE("speculation cures a slow node") {
  const auto duration_with = [](const std::string& speculation) {
    TestCluster cluster({.cluster = {.spark_conf = {{"spark.speculation", speculation}}},
                         .events = {{trigger::BeforeStart{}, action::Strike{action::SlowNode{1, 100}}}}});
    const auto stage = stage_of(48, {seconds_of_cpu(10)});
    REQUIRE(cluster.run(stage).empty());
    CHECK(stage->committed_each_once());
    return cluster.spark.stages[0].duration;
  };
  CHECK(duration_with("false") > 900s);
  CHECK(duration_with("true") < 150s);
}

TEST_CASE("a full disk fails the tasks that write to it") {
  TestCluster cluster(
      {.cluster = {.workers = 1},
       .events = {{trigger::BeforeStart{}, action::Strike{action::FillDisk{0, mebibytes(100)}}}}});
  CHECK_THAT(cluster.run(MapReduce().reduce), ContainsSubstring("No space left on device"));
}

TEST_CASE("objects that fit one task at a time kill an executor that runs four") {
  const auto error_with = [](const std::string& cpus_per_task) {
    TestCluster cluster({.cluster = {.spark_conf = {{"spark.task.cpus", cpus_per_task}}}});
    return cluster.run(stage_of(16, {work::HoldObjects{gibibytes(4)}, seconds_of_cpu(600)}));
  };
  CHECK_THAT(error_with("1"), ContainsSubstring("ExecutorLostFailure") && ContainsSubstring("code 52"));
  CHECK(error_with("4").empty());
}

TEST_CASE("a hungry Python worker gets its container killed") {
  TestCluster cluster;
  CHECK_THAT(cluster.run(stage_of(1, {work::RunPython{.largest_call = gibibytes(5)}})),
             ContainsSubstring("code 137"));
  CHECK(cluster.failures(Kind::ExecutorLost).size() == 4);
}

TEST_CASE("results past maxResultSize abort the job without a retry") {
  TestCluster cluster;
  CHECK_THAT(cluster.run(stage_of(8, {work::SendResult{mebibytes(300)}})),
             ContainsSubstring("results of 4 tasks (1200.0 MiB) is bigger than spark.driver.maxResultSize"));
  CHECK(cluster.tasks_where([](const TaskRecord& task) { return task.attempt > 0; }).empty());
}

TEST_CASE("a cached block that was lost is built again") {
  TestCluster cluster({.cluster = {.workers = 1},
                       .events = {{trigger::AtStage{2, 0}, action::Strike{action::KillExecutor{0}}}}});
  const auto build = std::make_shared<WorkProfile>(
      WorkProfile{{seconds_of_cpu(100), work::WriteCache{{1, 0}, mebibytes(9)}}});
  REQUIRE(cluster.run(stage_of(1, build->steps)).empty());
  const auto read = stage_of(1, {work::ReadCache{{1, 0}, mebibytes(9), 1, build}});
  for (int turn = 0; turn < 3; ++turn) REQUIRE(cluster.run(read).empty());
  CHECK(cluster.spark.stages[1].duration < 1s);
  CHECK(cluster.spark.stages[2].duration > 90s);
  CHECK(cluster.spark.stages[3].duration < 1s);
}

TEST_CASE("an autoscaling cluster grows under a backlog and shrinks when idle") {
  TestCluster cluster({.cluster = {.workers = 1, .max_workers = 6}});
  REQUIRE(cluster.run(stage_of(400, {seconds_of_cpu(30)})).empty());
  CHECK(cluster.application->default_parallelism() == 24);
  cluster.loop.run_for(2min);
  CHECK(cluster.application->default_parallelism() == 4);
}

Event random_fault(RandomStream& random) {
  const auto target = static_cast<int>(random.below(5));
  const std::vector<Action> actions{
      action::Strike{action::KillExecutor{target}}, action::Strike{action::LoseNode{target}},
      action::Strike{action::SlowNode{target, 20}},
      action::Strike{action::PartitionNetwork{target, std::chrono::seconds(random.below(400))}}};
  const trigger::At when{costs::kStartNode + std::chrono::seconds(random.below(150))};
  return {when, actions[random.below(actions.size())]};
}

std::string survive_random_faults(std::uint64_t seed, int threads) {
  RandomStream random(seed);
  Setup setup{.cluster = {.workers = 4,
                          .spark_conf = {{"spark.speculation", seed % 2 == 0 ? "true" : "false"},
                                         {"spark.shuffle.service.enabled", seed % 3 == 0 ? "true" : "false"},
                                         {"spark.stage.maxConsecutiveAttempts", "10"}}},
              .seed = seed,
              .threads = threads};
  for (int fault = 0; fault < 3; ++fault) setup.events.push_back(random_fault(random));
  TestCluster cluster(setup);
  const MapReduce left(40);
  const auto right = stage_of(10, {seconds_of_cpu(30)});
  const auto join =
      stage_of(40, {work::HoldRows{{}, 30'000'000, gibibytes(2), gibibytes(1)}, seconds_of_cpu(5)});
  join->read_from(left.reduce, 1);
  join->read_from(right, 2);

  CHECK(cluster.run(join).empty());
  CHECK((left.committed_each_once() && right->committed_each_once() && join->committed_each_once()));
  CHECK(cluster.application->tasks().running_tasks() == 0);
  cluster.record.runs.emplace_back().tasks.emplace_back().attempts.push_back({.application = cluster.spark});
  return record_digest(cluster.record);
}

TEST_CASE("under random faults every partition commits once, whatever the host's threads") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    CHECK(survive_random_faults(seed, 1) == survive_random_faults(seed, 3));
  }
}

}  // namespace
}  // namespace firedrill::sim::testing
