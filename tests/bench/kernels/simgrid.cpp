// Prints the virtual second at which the workload ends on SimGrid 3.32, with its simplest network model:
// max-min sharing, without TCP's corrections, latency or traffic in the opposite direction.
#include <cstdio>
#include <string>
#include <vector>

#include <simgrid/s4u.hpp>

#include "tests/bench/kernels/workload.hpp"

namespace firedrill::bench {
namespace {

namespace s4u = simgrid::s4u;

std::vector<s4u::Host*> make_hosts() {
  s4u::NetZone* zone = s4u::create_star_zone("cluster");
  std::vector<s4u::Host*> hosts;
  for (int host = 0; host < kHosts; ++host) {
    const std::string name = std::to_string(host);
    hosts.push_back(zone->create_host(name, 1e9)->set_core_count(kCores)->seal());
    const s4u::Link* link = zone->create_split_duplex_link(name, kLinkGigabits * 125e6)->seal();
    zone->add_route(hosts.back()->get_netpoint(), nullptr, nullptr, nullptr,
                    {{link, s4u::LinkInRoute::Direction::UP}}, true);
  }
  zone->seal();
  return hosts;
}

void work(const std::vector<s4u::Host*>& hosts, int host, int worker) {
  for (int number = 0; number < kTasksPerWorker; ++number) {
    const Task task = task_of(host, worker, number);
    s4u::this_actor::execute(static_cast<double>(task.nanoseconds));
    s4u::Comm::sendto(hosts[task.source], hosts[host], task.bytes);
  }
}

double simulate() {
  const s4u::Engine engine("bench");
  for (const char* setting : {"network/model:CM02", "network/crosstraffic:0", "contexts/stack-size:64"})
    s4u::Engine::set_config(setting);
  const std::vector<s4u::Host*> hosts = make_hosts();
  for (int host = 0; host < kHosts; ++host) {
    for (int worker = 0; worker < kWorkersPerHost; ++worker)
      s4u::Actor::create("worker", hosts[host], [&hosts, host, worker] { work(hosts, host, worker); });
  }
  engine.run();
  return s4u::Engine::get_clock();
}

}  // namespace
}  // namespace firedrill::bench

int main() { std::printf("%f\n", firedrill::bench::simulate()); }
