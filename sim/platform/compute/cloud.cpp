#include "sim/platform/compute/cloud.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace firedrill::sim {
namespace {

bool is_azure(const NodeType& type) { return type.name.starts_with("Standard_"); }

std::optional<Cloud::Refusal> refuse_network(CloudSpec::Network network) {
  switch (network) {
    case CloudSpec::Network::Open:
      break;
    case CloudSpec::Network::BlockedSubnet:
      return Cloud::Refusal{{"NETWORK_CONFIGURATION_FAILURE",
                             "The workspace's subnet is blocked, and takes no new instances."}};
    case CloudSpec::Network::MissingSecurityGroup:
      return Cloud::Refusal{
          {"NETWORK_CONFIGURATION_FAILURE", "The workspace's security group does not exist."}};
    case CloudSpec::Network::NoRoute:
      return Cloud::Refusal{
          {"BOOTSTRAP_TIMEOUT", "The instances started, but found no network route to the control plane."},
          costs::kBootstrapTimeout};
  }
  return std::nullopt;
}

}  // namespace

// A pool's first machines were launched long ago, when nothing was sold out.
Cloud::Cloud(const EventLoop& loop, const Platform& platform) : loop_(loop), platform_(platform) {
  for (const auto& [id, pool] : platform.pools) {
    std::deque<Instant>& idle = held_.pools[id].idle;
    for (; std::ssize(idle) < pool.min_idle && !refuse_quota(pool.type, held_.cores); idle.emplace_back()) {
      held_.cores += pool.type.cores;
    }
  }
}

std::expected<Cloud::Grant, Cloud::Refusal> Cloud::acquire(const ClusterSpec& cluster, bool with_driver,
                                                           int workers, int on_demand) {
  Grant grant;
  if (with_driver)
    grant.machines.push_back(
        {cluster.driver, true, cluster.driver_pool.empty() ? cluster.pool : cluster.driver_pool});
  grant.machines.insert(grant.machines.end(), workers, {cluster.worker, false, cluster.pool});
  if (cluster.serverless_start) {
    for (Machine& machine : grant.machines) machine.in_account = false;
    grant.takes = with_driver ? *cluster.serverless_start : costs::kStartServerless;
    return grant;
  }
  if (!cluster.role.empty() && spec_.roles && !spec_.roles->contains(cluster.role)) {
    return std::unexpected(Refusal{
        {"AWS_AUTHORIZATION_FAILURE",
         fmt::format(
             "The role {} does not exist, or the workspace is not authorized to pass it to instances.",
             cluster.role)}});
  }

  tend_pools();
  const bool wants_spot = cluster.availability == Availability::Spot ||
                          (cluster.availability == Availability::SpotWithFallback && spec_.spot_available);
  const Holdings before = held_;
  for (Machine& machine : grant.machines) {
    machine.spot = wants_spot && on_demand >= cluster.first_on_demand;
    on_demand += machine.spot ? 0 : 1;
    const std::expected<Duration, Refusal> boot = take(machine);
    if (!boot) {
      held_ = before;
      Refusal refusal = boot.error();
      if (refusal.reason.code.contains("QUOTA")) {
        std::int64_t needed = 0;
        for (const Machine& each : grant.machines) needed += each.type.cores;
        refusal.reason.message += fmt::format(" In use: {}. Requested: {}.", held_.cores, needed);
      }
      return std::unexpected(std::move(refusal));
    }
    grant.takes = std::max(grant.takes, *boot);
  }
  tend_pools();
  return grant;
}

std::expected<Duration, Cloud::Refusal> Cloud::take(const Machine& machine) {
  if (const auto refusal = refuse_network(spec_.network)) return std::unexpected(*refusal);
  if (!machine.pool.empty()) {
    Pool& pool = held_.pools.at(machine.pool);
    ++pool.busy;
    if (!pool.idle.empty()) {
      const Duration still_booting = pool.idle.front() - loop_.now();
      pool.idle.pop_front();
      return std::max(still_booting, costs::kStartPooledNode);
    }
    if (const std::optional<int> capacity = platform_.pools.at(machine.pool).capacity;
        capacity && pool.busy > *capacity) {
      return std::unexpected(
          Refusal{{"INSTANCE_POOL_MAX_CAPACITY_REACHED",
                   fmt::format("The pool {} is at its capacity of {} instances.", machine.pool, *capacity)},
                  {}});
    }
  }
  if (const auto refusal = refuse_launch(machine)) return std::unexpected(*refusal);
  held_.cores += machine.type.cores;
  return costs::kStartNode;
}

std::optional<Cloud::Refusal> Cloud::refuse_launch(const Machine& machine) const {
  if (!spec_.unavailable.contains(machine.type.name) && (!machine.spot || spec_.spot_available)) {
    return refuse_quota(machine.type, held_.cores);
  }
  std::string message =
      fmt::format("The zone has no {}capacity for {} instances.",
                  spec_.unavailable.contains(machine.type.name) ? "" : "spot ", machine.type.name);
  if (is_azure(machine.type))
    return Refusal{{"CLOUD_PROVIDER_RESOURCE_STOCKOUT", std::move(message), "CLOUD_FAILURE"}};
  return Refusal{{"AWS_INSUFFICIENT_INSTANCE_CAPACITY_FAILURE", std::move(message)}};
}

std::optional<Cloud::Refusal> Cloud::refuse_quota(const NodeType& type, std::int64_t in_use) const {
  if (!spec_.vcpu_quota || in_use + type.cores <= *spec_.vcpu_quota) return std::nullopt;
  return Refusal{{is_azure(type) ? "AZURE_QUOTA_EXCEEDED_EXCEPTION" : "AWS_RESOURCE_QUOTA_EXCEEDED",
                  fmt::format("The account's quota of {} vCPUs would be exceeded.", *spec_.vcpu_quota)}};
}

void Cloud::release(const Machine& machine, bool reusable) {
  if (!machine.in_account) return;
  if (!machine.pool.empty()) {
    Pool& pool = held_.pools.at(machine.pool);
    --pool.busy;
    if (reusable) {
      pool.idle.insert(std::ranges::upper_bound(pool.idle, loop_.now()), loop_.now());
      return;
    }
  }
  held_.cores -= machine.type.cores;
}

// Done whenever machines are asked for, since nothing else can tell.
void Cloud::tend_pools() {
  for (auto& [id, pool] : held_.pools) {
    const PoolSpec& wanted = platform_.pools.at(id);
    while (std::ssize(pool.idle) > wanted.min_idle &&
           later(pool.idle.front(), wanted.keeps_idle) <= loop_.now()) {
      pool.idle.pop_front();
      held_.cores -= wanted.type.cores;
    }
    const int least = std::min(wanted.min_idle, wanted.capacity.value_or(INT32_MAX) - pool.busy);
    while (std::ssize(pool.idle) < least && !refuse_launch({wanted.type})) {
      pool.idle.push_back(later(loop_.now(), costs::kStartNode));
      held_.cores += wanted.type.cores;
    }
  }
}

}  // namespace firedrill::sim
