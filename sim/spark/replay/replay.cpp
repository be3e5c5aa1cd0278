#include "sim/spark/replay/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/io/file_system.hpp"

namespace firedrill::sim {
namespace {

constexpr int kRequestsToOpen = 2;    // The footer, then the data.
constexpr int kRequestsToCreate = 2;  // The upload, then its commit.

std::string jvm_class_of(const SparkError& error) {
  if (error.type() == ErrorClass::Python) return "org.apache.spark.api.python.PythonException";
  if (error.type() == ErrorClass::Spark) return "org.apache.spark.SparkException";
  const std::string_view name = python_class_name(error.type());
  return fmt::format("org.apache.spark.{}{}", name.starts_with("Spark") ? "" : "Spark", name);
}

Process replay_and_report(Environment& environment, RunningTask& task, Callback done) {
  co_await Replay(environment, task).run();
  if (!task.waiter.interrupted()) done();
  co_return true;
}

}  // namespace

void replay(Environment& environment, std::shared_ptr<RunningTask> task, Callback done) {
  spawn(environment.loop, [&environment, task = std::move(task), done = std::move(done)] mutable {
    return replay_and_report(environment, *task, std::move(done));
  });
}

Replay::Replay(Environment& environment, RunningTask& task)
    : environment_(environment), task_(task), pace_(1 + costs::kTaskNoise * (2 * task.random.unit() - 1)) {}

Process Replay::run() {
  if (!co_await launch()) co_return false;
  const Instant began = loop_.now();
  co_await play_profile();
  metrics_.run_time = loop_.now() - began;
  metrics_.result_bytes += costs::kTaskStatus;
  // A task that is cut off finishes unheard.
  if (!co_await await_network()) co_return false;
  co_return co_await sleep(costs::kMessage);
}

Replay::Going Replay::launch() {
  if (!co_await use(environment_.dispatcher, costs::kDispatchTask.count())) co_return false;
  if (!co_await await_network()) co_return false;

  // Operators take their first memory when they are made, so the task has its share from the start.
  const auto holds_rows = [](const work::Step& step) { return std::holds_alternative<work::HoldRows>(step); };
  if (std::ranges::any_of(task_.result.profile.steps, holds_rows)) memory_.join_pool();

  const Instant arrived = loop_.now();
  charge(Cost::StartTask, 1);
  const bool going = co_await spend_cpu();
  metrics_.deserialize_time = loop_.now() - arrived;
  metrics_.deserialize_cpu_time = std::exchange(metrics_.cpu_time, {});
  metrics_.gc_time = {};
  co_return going;
}

Replay::Going Replay::play_profile() {
  const WorkProfile& profile = task_.result.profile;
  for (std::size_t position = 0; position < profile.steps.size(); ++position) {
    if (std::holds_alternative<work::OpenFile>(profile.steps[position])) {
      if (!co_await spend_cpu()) co_return false;
      const auto& file = std::get<work::OpenFile>(profile.steps[position]);
      if (environment_.files.version(file.path) != file.version) compute_again(position);
      if (position == profile.steps.size()) break;
    }
    if (!co_await play_step(profile.steps[position])) co_return false;
  }
  if (!co_await spend_cpu()) co_return false;
  if (!profile.error) co_return true;
  task_.error = profile.error;
  co_return raise(jvm_class_of(*profile.error), profile.error->what());
}

// The file about to be opened is not the one that was computed on. Goes on from the same file in a new
// profile, or from its end if it fails sooner.
void Replay::compute_again(std::size_t& position) {
  const auto opens = [](const work::Step& step) { return std::holds_alternative<work::OpenFile>(step); };
  const std::vector<work::Step>& steps = task_.result.profile.steps;
  auto opened = std::ranges::count_if(steps | std::views::take(position), opens);
  task_.result = task_.stage->compute(task_.record.partition);
  const auto same_file =
      std::ranges::find_if(steps, [&](const work::Step& step) { return opens(step) && opened-- == 0; });
  position = static_cast<std::size_t>(same_file - steps.begin());
}

Replay::Going Replay::play_step(const work::Step& step) {
  return std::visit([this](const auto& each) { return play(each); }, step);
}

Replay::Going Replay::play(const work::OpenFile& /*step*/) {
  charge(Cost::OpenFile, 1);
  return sleep(environment_.store.request_time() * kRequestsToOpen);
}

Replay::Going Replay::play(const work::ReadInput& step) {
  metrics_.input_records += step.records;
  metrics_.input_bytes += step.bytes;
  return use_store(node_.inbound(), step.bytes);
}

Replay::Going Replay::play(const work::WriteFile& step) {
  charge(Cost::CreateFile, 1);
  if (!co_await use_store(node_.outbound(), step.bytes)) co_return false;
  metrics_.output_records += step.records;
  metrics_.output_bytes += step.bytes;
  co_return co_await sleep(environment_.store.request_time() * kRequestsToCreate);
}

Replay::Going Replay::play(const work::SendResult& step) {
  metrics_.result_bytes += step.bytes;
  // The driver does not fetch a result that is too large on its own.
  const auto& limit = environment_.settings.max_result_size;
  if (&node_ == &environment_.driver || (limit && step.bytes > *limit)) co_return true;
  if (!co_await spend_cpu()) co_return false;
  const Flow sending = start(node_.outbound(), step.bytes);
  const Flow receiving = start(environment_.driver.inbound(), step.bytes);
  co_return co_await wait(task_.waiter);
}

bool Replay::raise(std::string exception_class, std::string message) {
  task_.record.failure = {.message = std::move(message), .exception_class = std::move(exception_class)};
  return false;
}

}  // namespace firedrill::sim
