// Prints the virtual second at which the workload ends on our kernel and hardware.
#include <deque>

#include <fmt/format.h>

#include "sim/hardware/node.hpp"
#include "sim/kernel/process.hpp"
#include "tests/bench/kernels/workload.hpp"

namespace firedrill::bench {
namespace {

struct Cluster {
  sim::EventLoop loop;
  std::deque<sim::Node> nodes;
  int working = kHosts * kWorkersPerHost;
};

sim::Process work(Cluster* cluster, int host, int worker) {
  sim::Node& node = cluster->nodes[host];
  sim::Waiter waiter(cluster->loop);
  for (int number = 0; number < kTasksPerWorker; ++number) {
    const Task task = task_of(host, worker, number);
    const sim::Flow computing = node.cores().start(task.nanoseconds, waiter);
    if (!co_await sim::wait(waiter)) co_return false;
    const sim::Flow sending = cluster->nodes[task.source].outbound().start(task.bytes, waiter);
    const sim::Flow receiving = node.inbound().start(task.bytes, waiter);
    if (!co_await sim::wait(waiter)) co_return false;
  }
  --cluster->working;
  co_return true;
}

double simulate() {
  Cluster cluster;
  const sim::NodeType type{.cores = kCores, .network = sim::gigabits_per_second(kLinkGigabits)};
  for (int host = 0; host < kHosts; ++host) {
    cluster.nodes.emplace_back(cluster.loop, host, "", type);
    for (int worker = 0; worker < kWorkersPerHost; ++worker)
      sim::spawn(cluster.loop, [&cluster, host, worker] { return work(&cluster, host, worker); });
  }
  cluster.loop.run_until([&] { return cluster.working == 0; });
  return std::chrono::duration<double>(cluster.loop.now().time_since_epoch()).count();
}

}  // namespace
}  // namespace firedrill::bench

int main() { fmt::println("{}", firedrill::bench::simulate()); }
