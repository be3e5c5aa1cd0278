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
  record_ = {.key = spec_.key,
             .node_type = spec_.worker.name,
             .driver_node_type = spec_.driver.name,
             .workers = spec_.workers};
}

void Cluster::log(std::string type, std::string message) {
  record_.events.push_back({loop_.now(), std::move(type), std::move(message)});
}

void Cluster::start() {
  log("CREATING", fmt::format("Requested a driver and {} workers.", spec_.workers));
  loop_.run_for(costs::kStartNode);
  for (int count = 0; count < spec_.workers; ++count) add_worker();
  log("RUNNING", "The cluster is running.");
}

void Cluster::terminate() {
  arrivals_.clear();
  log("TERMINATING", "The run has ended.");
}

SparkSettings Cluster::settings_for(const Conf& conf) const {
  return cluster_settings(conf, spec_.driver, spec_.single_node() ? spec_.driver : spec_.worker);
}

void Cluster::attach(Application& application, const Conf& conf) {
  application_ = &application;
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

void Cluster::detach() {
  application_ = nullptr;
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
  if (application_ != nullptr) application_->executors().start_on(node);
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
  if (application_ != nullptr) application_->executors().expect_timeout(node);
  log("NODES_LOST", fmt::format("Lost {}.", node.host()));
  request_workers(1, "AUTORECOVERY");
}

void Cluster::autoscale() {
  if (!autoscaling_) return;
  grow(*autoscaling_);
  shrink(*autoscaling_);

  // It looks less often the longer nothing changes, so that a quiet year is not 31 million looks.
  const std::pair load(application_->tasks().pending_tasks() + application_->tasks().running_tasks(),
                       workers());
  if (std::exchange(autoscaling_->load, load) != load) autoscaling_->load_since = loop_.now();
  const Duration pause = std::max(kAutoscaleInterval, (loop_.now() - autoscaling_->load_since) / 1000);
  if (loop_.now() < Instant::max()) next_look_ = loop_.after(pause, [this] { autoscale(); });
}

void Cluster::grow(Autoscaling& scaling) {
  const TaskScheduler& tasks = application_->tasks();
  const int slots = application_->settings().slots * application_->settings().executors_per_node;
  const int needed =
      std::min((tasks.pending_tasks() + tasks.running_tasks() + slots - 1) / slots, scaling.most);
  if (tasks.pending_tasks() == 0 || needed <= workers()) {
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
    if (workers() <= scaling.least || application_->needs(node)) last_needed = loop_.now();
    const bool idle = loop_.now() > last_needed && loop_.now() - last_needed >= scaling.idle_timeout;
    if (!idle) continue;
    node.cut_off(Duration::max());
    for (Executor& executor : application_->executors().on(node)) {
      application_->executors().remove(executor, {"Executor killed by driver: it was idle."});
    }
    log("RESIZING", fmt::format("Resizing to {} workers (AUTOSCALE).", workers()));
  }
}

}  // namespace firedrill::sim
