// How a cluster gains and loses nodes.
#include <algorithm>

#include <fmt/format.h>

#include "sim/platform/cluster.hpp"

namespace firedrill::sim {
namespace {

constexpr Duration kFirstBackoff = std::chrono::minutes(5);

}  // namespace

Cluster::Leases Cluster::lease(const std::vector<Machine>& machines) {
  Leases leases;
  for (const Machine& machine : machines) {
    leases.push_back(&leases_.emplace_back(machine, record_.nodes.size()));
    record_.nodes.push_back({.node_type = machine.type.name,
                             .driver = machine.driver,
                             .spot = machine.spot,
                             .dbu_per_hour = machine.type.dbu_per_hour,
                             .dollars_per_hour = machine.in_account ? machine.type.dollars_per_hour : 0,
                             .from = loop_.now()});
  }
  return leases;
}

void Cluster::give_back(const std::function<bool(const Lease&)>& which, bool reusable) {
  leases_.remove_if([&](const Lease& lease) {
    if (!which(lease)) return false;
    record_.nodes[lease.use].until = loop_.now();
    around_.cloud.release(lease.machine, reusable);
    return true;
  });
}

void Cluster::join(Lease& lease) {
  if (lease.machine.driver) {
    lease.node = &driver();
  } else {
    std::deque<Node>& nodes = lives_.back().workers;
    const int id = static_cast<int>(nodes.size());
    lease.node = &nodes.emplace_back(loop_, id, fmt::format("worker-{}", id), lease.machine.type);
    if (executors_) executors_->start_on(*lease.node);
  }
  const std::optional<Duration> mean = around_.platform.cloud.spot_lifetime;
  if (!lease.machine.spot || !mean) return;
  const double luck = around_.random.derive(lease.use).unit();
  lease.reclaim = loop_.after(stretched(*mean, 2 * luck), [this, &node = *lease.node] { reclaim(node); });
}

Node* Cluster::find_worker(int id) {
  std::deque<Node>& nodes = lives_.back().workers;
  return id >= 0 && id < std::ssize(nodes) && !nodes[id].gone() ? &nodes[id] : nullptr;
}

int Cluster::workers() const {
  return requested_ + static_cast<int>(std::ranges::count(lives_.back().workers, false, &Node::gone));
}

void Cluster::lose(Node& node, std::string_view how) {
  if (terminated()) return;
  node.cut_off(Duration::max());
  give_back([&](const Lease& lease) { return lease.node == &node; }, false);
  if (executors_) executors_->expect_timeout(node);
  log("NODES_LOST", fmt::format("Lost {}{}.", node.host(), how));
  request_workers(1, "AUTORECOVERY");
}

void Cluster::reclaim(Node& node) {
  if (&node != &driver()) return lose(node, ", a spot instance that the cloud took back");
  give_back([](const Lease& lease) { return lease.machine.driver; }, false);
  fail({"SPOT_INSTANCE_TERMINATION", "The driver ran on a spot instance, which the cloud took back.",
        "CLOUD_FAILURE"});
}

void Cluster::reclaim_spot_nodes() {
  std::vector<Node*> nodes;
  for (const Lease& lease : leases_) {
    if (lease.machine.spot && lease.node != nullptr) nodes.push_back(lease.node);
  }
  for (Node* node : nodes) reclaim(*node);
}

void Cluster::request_workers(int count, std::string_view cause) {
  requested_ += count;
  log("RESIZING", fmt::format("Resizing to {} workers ({}).", workers(), cause));
  const auto on_demand =
      std::ranges::count_if(leases_, [](const Lease& lease) { return !lease.machine.spot; });
  const std::expected<Cloud::Grant, Cloud::Refusal> grant =
      around_.cloud.acquire(spec_, false, count, static_cast<int>(on_demand));
  if (!grant) {
    steps_.push_back(loop_.after(
        grant.error().takes, [this, count, reason = grant.error().reason] { fail_resize(count, reason); }));
    return;
  }
  const ScriptsRun scripts(fetch_scripts(spec_, around_.platform), later(loop_.now(), grant->takes));
  steps_.push_back(loop_.at(scripts.end, [this, count, scripts, leases = lease(grant->machines)] {
    if (!scripts.failure) return finish_resize(leases);
    record_.init_scripts = scripts.records;
    give_back([&](const Lease& lease) { return std::ranges::contains(leases, &lease); }, false);
    fail_resize(count, *scripts.failure);
  }));
}

void Cluster::finish_resize(const Leases& leases) {
  requested_ -= static_cast<int>(leases.size());
  backoff_ = {};
  for (Lease* each : leases) join(*each);
  log("UPSIZE_COMPLETED", fmt::format("The cluster has {} workers.", workers() - requested_));
}

// The cluster goes on with the workers that it has, and asks again ever less often.
void Cluster::fail_resize(int count, const Termination& reason) {
  requested_ -= count;
  log("ADD_NODES_FAILED", fmt::format("{}: {}", reason.code, reason.message));
  if (workers() == 0) return fail(reason);
  if (autoscaling_) autoscaling_->step = 1;
  if (loop_.now() < next_resize_) return;
  backoff_ = std::max(kFirstBackoff, stretched(backoff_, 2));
  next_resize_ = later(loop_.now(), backoff_);
  if (next_resize_ == Instant::max()) return;
  steps_.push_back(loop_.at(next_resize_, [this] {
    if (workers() < spec_.workers) request_workers(spec_.workers - workers(), "AUTORECOVERY");
  }));
}

}  // namespace firedrill::sim
