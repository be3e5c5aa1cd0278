#include "sim/spark/application.hpp"

#include <algorithm>

namespace firedrill::sim {

Application::Application(Surroundings surroundings, const SparkSettings& settings)
    : environment_(std::move(surroundings), settings) {}

Application::~Application() { stop(); }

void Application::stop() {
  if (std::exchange(stopped_, true)) return;
  scheduler_.cancel_all("because SparkContext was shut down");
  while (!open_queries_.empty()) end_query(SparkError(ErrorClass::Spark, "", "The application was stopped."));
  for (const std::int64_t cache : environment_.caches) {
    for (Executor& executor : executors().registered()) executor.memory.drop(cache);
  }
  executors().leave(environment_.client);
  environment_.record.executors = executors().records();
  environment_.loop.run_for({});  // Killed tasks unwind while their executors still exist.
}

JobId Application::submit(Job job) {
  if (stopped_) {
    fail(ErrorClass::Spark, "",
         "java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext.");
  }
  SparkJobRecord record{
      .name = call_site,
      .description = job.description.empty() ? job_description.value_or("") : job.description};
  if (!open_queries_.empty()) record.query = open_queries_.back();
  return static_cast<JobId>(scheduler_.submit(job, std::move(record)));
}

JobId Application::wait_any(std::span<const JobId> jobs) {
  FD_CHECK(!jobs.empty());
  const auto ended = [this](JobId job) { return !scheduler_.active(std::to_underlying(job)); };
  environment_.loop.run_until([&] { return std::ranges::any_of(jobs, ended); });
  const JobId job = *std::ranges::find_if(jobs, ended);
  if (const auto error = scheduler_.take_error(std::to_underlying(job))) throw SparkError(*error);
  return job;
}

void Application::cancel(JobId job) {
  scheduler_.cancel(std::to_underlying(job), "because its query no longer needs it");
}

void Application::spend(const work::DriverStep& step) {
  if (const auto* dropped = std::get_if<work::DropCache>(&step)) drop_blocks(dropped->cache);
  const DriverMemory::Effort effort = driver_.perform(step);
  if (effort.unresponsive) environment_.on_driver_health(false);
  environment_.loop.run_for(effort.time);
  if (effort.error) throw SparkError(*effort.error);
  if (effort.unresponsive) environment_.on_driver_health(true);
}

void Application::drop_blocks(std::int64_t cache) {
  for (Executor& executor : environment_.executors.registered())
    executor.memory.drop(environment_.own({cache}).cache);
}

void Application::begin_query(const PlanDescription& plan) {
  if (open_queries_.empty()) environment_.map_outputs.delete_unused();
  std::vector<QueryRecord>& queries = environment_.record.queries;
  const int id = static_cast<int>(queries.size());
  open_queries_.push_back(id);
  queries.push_back({.id = id,
                     .root = open_queries_.front(),
                     .description = job_description.value_or(call_site),
                     .start = environment_.loop.now()});
  update_query(plan);
}

void Application::update_query(const PlanDescription& plan) {
  FD_CHECK(!open_queries_.empty());
  std::vector<QueryRecord::Plan>& plans = environment_.record.queries[open_queries_.back()].plans;
  // The same plan again has only newer row counts.
  if (!plans.empty() && plans.back().description.text == plan.text) {
    plans.back().description = plan;
  } else {
    plans.push_back({environment_.loop.now(), plan});
  }
}

void Application::end_query(const std::optional<SparkError>& error) {
  FD_CHECK(!open_queries_.empty());
  QueryRecord& query = environment_.record.queries[open_queries_.back()];
  query.duration = environment_.loop.now() - query.start;
  if (error) query.failure = error->what();
  open_queries_.pop_back();
  if (!open_queries_.empty()) return;
  environment_.lookahead.discard_all();  // The program may now change files, or end.
  for (const std::int64_t broadcast : driver_.end_query()) drop_blocks(broadcast_block(broadcast).cache);
}

int Application::default_parallelism() {
  const SparkSettings& settings = environment_.settings;
  if (settings.default_parallelism) return *settings.default_parallelism;
  if (settings.local) return settings.executor_cores;
  const auto executors = static_cast<int>(std::ranges::distance(environment_.executors.registered()));
  return std::max(executors * settings.executor_cores, 2);
}

std::int64_t Application::now_micros() const {
  return micros_since_1970(environment_.start_micros, environment_.loop.now());
}

bool Application::needs(const Node& node) {
  return std::ranges::any_of(environment_.executors.on(node), [this](const Executor& executor) {
    const bool busy = executor.free_slots < environment_.settings.slots || executor.memory.holds_blocks();
    return (executor.registered && busy) || environment_.map_outputs.any_on(executor.id);
  });
}

}  // namespace firedrill::sim
