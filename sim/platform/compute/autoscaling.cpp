#include <algorithm>

#include <fmt/format.h>

#include "sim/platform/cluster.hpp"

namespace firedrill::sim {
namespace {

constexpr Duration kAutoscaleInterval = std::chrono::seconds(1);

int count_tasks(const std::vector<Application*>& applications, int (TaskScheduler::*count)() const) {
  int total = 0;
  for (const Application* application : applications) total += (application->tasks().*count)();
  return total;
}

}  // namespace

void Cluster::begin_autoscaling(const Conf& conf) {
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

void Cluster::autoscale() {
  if (!autoscaling_) return;
  grow(*autoscaling_);
  shrink(*autoscaling_);

  // It looks less often the longer nothing changes, so that a quiet year is not 31 million looks.
  const std::pair load(count_tasks(applications_, &TaskScheduler::pending_tasks) +
                           count_tasks(applications_, &TaskScheduler::running_tasks),
                       workers());
  if (std::exchange(autoscaling_->load, load) != load) autoscaling_->load_since = loop_.now();
  const Duration pause = std::max(kAutoscaleInterval, (loop_.now() - autoscaling_->load_since) / 1000);
  if (loop_.now() < Instant::max()) next_look_ = loop_.after(pause, [this] { autoscale(); });
}

void Cluster::grow(Autoscaling& scaling) {
  const int pending = count_tasks(applications_, &TaskScheduler::pending_tasks);
  const int running = count_tasks(applications_, &TaskScheduler::running_tasks);
  const SparkSettings& settings = applications_.front()->settings();
  const int slots = settings.slots * settings.executors_per_node;
  const int needed = std::min((pending + running + slots - 1) / slots, scaling.most);
  if (pending == 0 || needed <= workers()) {
    scaling.backlog_since.reset();
    scaling.step = 1;
    return;
  }
  if (!scaling.backlog_since) scaling.backlog_since = loop_.now();
  if (loop_.now() - *scaling.backlog_since < scaling.backlog_timeout || loop_.now() < next_resize_) return;
  request_workers(std::min(scaling.step, needed - workers()), "AUTOSCALE");
  scaling.step *= 2;
  scaling.backlog_since = loop_.now();
}

void Cluster::shrink(Autoscaling& scaling) {
  for (Node& node : lives_.back().workers) {
    if (node.gone()) continue;
    Instant& last_needed = scaling.last_needed.try_emplace(node.id(), loop_.now()).first->second;
    if (workers() <= scaling.least ||
        std::ranges::any_of(applications_, [&](Application* each) { return each->needs(node); }))
      last_needed = loop_.now();
    const bool idle = loop_.now() > last_needed && loop_.now() - last_needed >= scaling.idle_timeout;
    if (!idle) continue;
    node.cut_off(Duration::max());
    give_back([&](const Lease& lease) { return lease.node == &node; }, true);
    for (Executor& executor : executors_->on(node)) {
      executors_->remove(executor, {"Executor killed by driver: it was idle."});
    }
    log("RESIZING", fmt::format("Resizing to {} workers (AUTOSCALE).", workers()));
  }
}

}  // namespace firedrill::sim
