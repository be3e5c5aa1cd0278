#include "sim/record/cost.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace firedrill::sim {
namespace {

constexpr std::array kSkus{
    Sku{"PREMIUM_JOBS_COMPUTE", "JOBS", 0.15},
    Sku{"PREMIUM_ALL_PURPOSE_COMPUTE", "ALL_PURPOSE", 0.55},
    Sku{"PREMIUM_JOBS_SERVERLESS_COMPUTE", "JOBS", 0.35},
};

// What changes on one cluster at one moment.
struct UseChange {
  double dbu_per_hour = 0;
  double dollars_per_hour = 0;
  std::vector<std::pair<std::size_t, int>> users;  // A run, and 1 if it comes or -1 if it goes.
};
using UseChanges = std::map<Instant, UseChange>;

void add_user(UseChanges& changes, std::size_t run, Instant from, Instant to) {
  changes[from].users.emplace_back(run, 1);
  changes[to].users.emplace_back(run, -1);
}

void add_nodes(UseChanges& changes, const ClusterRecord& cluster, Instant last) {
  for (const NodeUse& node : cluster.nodes) {
    for (const auto& [at, sign] : {std::pair(node.from, 1), std::pair(node.until.value_or(last), -1)}) {
      changes[at].dbu_per_hour += sign * node.dbu_per_hour;
      changes[at].dollars_per_hour +=
          sign * (node.dollars_per_hour + node.dbu_per_hour * sku_of(cluster).dollars_per_dbu);
    }
  }
}

void apportion(const UseChanges& changes, std::vector<Charge>& costs) {
  Charge hourly;
  std::map<std::size_t, int> users;
  Instant before;
  for (const auto& [at, change] : changes) {
    const double hours = std::chrono::duration<double, std::ratio<3600>>(at - before).count();
    for (const auto& [run, attempts] : users) {
      costs[run].dbus += hourly.dbus * hours / static_cast<double>(users.size());
      costs[run].dollars += hourly.dollars * hours / static_cast<double>(users.size());
    }
    hourly.dbus += change.dbu_per_hour;
    hourly.dollars += change.dollars_per_hour;
    for (const auto& [run, step] : change.users) {
      users[run] += step;
      if (users[run] == 0) users.erase(run);
    }
    before = at;
  }
}

double to_millionths(double value) { return std::max(0.0, std::round(value * 1e6) / 1e6); }

}  // namespace

std::span<const Sku> skus() { return kSkus; }

const Sku& sku_of(const ClusterRecord& cluster) {
  return kSkus[cluster.kind == ClusterKind::Serverless ? 2 : cluster.kind == ClusterKind::Job ? 0 : 1];
}

Instant last_moment(const Record& record) {
  Instant last;
  for (const RunRecord& run : record.runs) last = std::max(last, later(run.start, run.duration));
  for (const ClusterRecord& cluster : record.clusters) {
    for (const NodeUse& node : cluster.nodes) last = std::max(last, node.until.value_or(node.from));
  }
  return last;
}

std::vector<Charge> run_costs(const Record& record) {
  const Instant last = last_moment(record);
  std::vector<UseChanges> changes(record.clusters.size());
  std::map<std::int64_t, std::size_t> run_by_id;
  for (std::size_t run = 0; run < record.runs.size(); ++run) {
    run_by_id[record.runs[run].id] = run;
    for (const JobTaskRecord& task : record.runs[run].tasks) {
      for (const AttemptRecord& attempt : task.attempts) {
        if (!attempt.cluster || *attempt.cluster >= std::ssize(changes)) continue;
        add_user(changes[*attempt.cluster], run, attempt.start, later(attempt.start, attempt.duration));
      }
    }
  }
  std::vector<Charge> costs(record.runs.size());
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const ClusterRecord& cluster = record.clusters[index];
    if (cluster.run && run_by_id.contains(*cluster.run))
      add_user(changes[index], run_by_id[*cluster.run], {}, last);
    add_nodes(changes[index], cluster, last);
    apportion(changes[index], costs);
  }
  for (Charge& cost : costs) cost = {to_millionths(cost.dbus), to_millionths(cost.dollars)};
  return costs;
}

}  // namespace firedrill::sim
