#include "sim/platform/cluster.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace firedrill::sim {
namespace {

constexpr Duration kAutoscaleInterval = std::chrono::seconds(1);
constexpr int kDriverNode = -1;

}  // namespace

Cluster::Cluster(EventLoop& loop, ClusterSpec spec, ClusterRecord& record)
    : loop_(loop),
      spec_(std::move(spec)),
      record_(record),
      driver_(loop, kDriverNode, "driver", spec_.driver) {
  record_.key = spec_.key + spec_.name_suffix;
  record_.node_type = spec_.worker.name;
  record_.driver_node_type = spec_.driver.name;
  record_.workers = spec_.workers;
}

void Cluster::log(std::string type, std::string message) {
  record_.events.push_back({loop_.now(), std::move(type), std::move(message)});
}

std::optional<SetupFailure> Cluster::prepare(const std::vector<Library>& libraries, Program* /*program*/) {
  if (!libraries.empty()) not_supported("libraries");
  if (state_ == State::Defined) {
    state_ = State::Pending;
    log("CREATING", fmt::format("Requested a driver and {} workers.", spec_.workers));
    arrivals_.push_back(loop_.after(costs::kStartNode, [this] {
      for (int count = 0; count < spec_.workers; ++count) add_worker();
      state_ = State::Running;
      log("RUNNING", "The cluster is running.");
    }));
  }
  loop_.run_until([this] { return state_ == State::Running; });
  return std::nullopt;
}

void Cluster::terminate() {
  if (std::exchange(state_, State::Terminated) == State::Terminated) return;
  arrivals_.clear();
  log("TERMINATING", "The run has ended.");
}

SparkSettings Cluster::settings_for(const Conf& conf) const {
  return cluster_settings(conf, spec_.driver, spec_.single_node() ? spec_.driver : spec_.worker);
}

void Cluster::attach(Application& application, const Conf& conf) {
  applications_.push_back(&application);
  if (std::exchange(executors_, application.share_executors())) return;
  if (spec_.single_node()) {
    application.executors().start_on(driver_);
    return;
  }
  for (Node& node : workers_) {
    if (!node.gone()) application.executors().start_on(node);
    if (!node.reachable()) application.executors().expect_timeout(node);
  }

  int least = spec_.workers;
  int most = spec_.max_workers.value_or(spec_.workers);
  if (conf.flag("spark.dynamicAllocation.enabled")) {
    const auto within = [&](std::string_view key, int lowest) {
      return static_cast<int>(std::clamp<std::int64_t>(conf.integer(key), lowest, std::max(most, lowest)));
    };
    most = within("spark.dynamicAllocation.maxExecutors", 1);
    least = within("spark.dynamicAllocation.minExecutors", 0);
  }
  if (least == most) return;
  autoscaling_ = {.least = least,
                  .most = most,
                  .backlog_timeout = conf.duration("spark.dynamicAllocation.schedulerBacklogTimeout"),
                  .idle_timeout = conf.duration("spark.dynamicAllocation.executorIdleTimeout")};
  autoscale();
}

void Cluster::detach(Application& application) {
  std::erase(applications_, &application);
  if (!applications_.empty()) return;
  executors_ = nullptr;
  autoscaling_.reset();
  next_look_ = {};
}

Node* Cluster::find_worker(int id) {
  return id >= 0 && id < std::ssize(workers_) && !workers_[id].gone() ? &workers_[id] : nullptr;
}

int Cluster::workers() const {
  return requested_ + static_cast<int>(std::ranges::count(workers_, false, &Node::gone));
}

void Cluster::add_worker() {
  const int id = static_cast<int>(workers_.size());
  Node& node = workers_.emplace_back(loop_, id, fmt::format("worker-{}", id), spec_.worker);
  if (executors_) executors_->start_on(node);
}

void Cluster::request_workers(int count, std::string_view cause) {
  requested_ += count;
  log("RESIZING", fmt::format("Resizing to {} workers ({}).", workers(), cause));
  arrivals_.push_back(loop_.after(costs::kStartNode, [this, count] {
    requested_ -= count;
    for (int added = 0; added < count; ++added) add_worker();
    log("UPSIZE_COMPLETED", fmt::format("The cluster has {} workers.", workers() - requested_));
  }));
}

void Cluster::lose(Node& node) {
  node.cut_off(Duration::max());
  if (executors_) executors_->expect_timeout(node);
  log("NODES_LOST", fmt::format("Lost {}.", node.host()));
  request_workers(1, "AUTORECOVERY");
}

int Cluster::count_tasks(int (TaskScheduler::*count)() const) const {
  int total = 0;
  for (const Application* application : applications_) total += (application->tasks().*count)();
  return total;
}

void Cluster::autoscale() {
  if (!autoscaling_) return;
  grow(*autoscaling_);
  shrink(*autoscaling_);

  // It looks less often the longer nothing changes, so that a quiet year is not 31 million looks.
  const std::pair load(
      count_tasks(&TaskScheduler::pending_tasks) + count_tasks(&TaskScheduler::running_tasks), workers());
  if (std::exchange(autoscaling_->load, load) != load) autoscaling_->load_since = loop_.now();
  const Duration pause = std::max(kAutoscaleInterval, (loop_.now() - autoscaling_->load_since) / 1000);
  if (loop_.now() < Instant::max()) next_look_ = loop_.after(pause, [this] { autoscale(); });
}

void Cluster::grow(Autoscaling& scaling) {
  const int pending = count_tasks(&TaskScheduler::pending_tasks);
  const int running = count_tasks(&TaskScheduler::running_tasks);
  const SparkSettings& settings = applications_.front()->settings();
  const int slots = settings.slots * settings.executors_per_node;
  const int needed = std::min((pending + running + slots - 1) / slots, scaling.most);
  if (pending == 0 || needed <= workers()) {
    scaling.backlog_since.reset();
    scaling.step = 1;
    return;
  }
  if (!scaling.backlog_since) scaling.backlog_since = loop_.now();
  if (loop_.now() - *scaling.backlog_since < scaling.backlog_timeout) return;
  request_workers(std::min(scaling.step, needed - workers()), "AUTOSCALE");
  scaling.step *= 2;
  scaling.backlog_since = loop_.now();
}

void Cluster::shrink(Autoscaling& scaling) {
  for (Node& node : workers_) {
    if (node.gone()) continue;
    Instant& last_needed = scaling.last_needed.try_emplace(node.id(), loop_.now()).first->second;
    if (workers() <= scaling.least ||
        std::ranges::any_of(applications_, [&](Application* each) { return each->needs(node); }))
      last_needed = loop_.now();
    const bool idle = loop_.now() > last_needed && loop_.now() - last_needed >= scaling.idle_timeout;
    if (!idle) continue;
    node.cut_off(Duration::max());
    for (Executor& executor : executors_->on(node)) {
      executors_->remove(executor, {"Executor killed by driver: it was idle."});
    }
    log("RESIZING", fmt::format("Resizing to {} workers (AUTOSCALE).", workers()));
  }
}

}  // namespace firedrill::sim
