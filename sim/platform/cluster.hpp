#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/cluster_spec.hpp"
#include "sim/spark/application.hpp"

namespace firedrill::sim {

// The machines that an application runs on.
// Models: the time to start a node, the replacement of a lost one, and autoscaling by the policy of Spark's
// dynamic allocation: double while tasks wait, and give back a node that has been idle and holds nothing.
// Omits: quotas, spot markets, pools, and the loss of the driver's node.
class Cluster {
 public:
  Cluster(EventLoop& loop, ClusterSpec spec, ClusterRecord& record);

  void start();  // Returns when it is running.
  void terminate();

  [[nodiscard]] SparkSettings settings_for(const Conf& conf) const;
  void attach(Application& application, const Conf& conf);  // Gives it executors, from now on.
  void detach();

  [[nodiscard]] Node& driver() { return driver_; }
  [[nodiscard]] Node* find_worker(int id);
  void lose(Node& node);
  void log(std::string type, std::string message);

 private:
  struct Autoscaling {
    int least = 0;
    int most = 0;
    Duration backlog_timeout{};
    Duration idle_timeout{};
    int step = 1;
    std::optional<Instant> backlog_since;
    std::pair<int, int> load;  // Tasks and workers.
    Instant load_since;
    std::map<int, Instant> last_needed;  // By node.
  };

  [[nodiscard]] int workers() const;  // Those on their way included.
  void add_worker();
  void request_workers(int count, std::string_view cause);
  void autoscale();
  void grow(Autoscaling& scaling);
  void shrink(Autoscaling& scaling);

  EventLoop& loop_;
  ClusterSpec spec_;
  ClusterRecord& record_;
  Node driver_;
  std::deque<Node> workers_;
  int requested_ = 0;
  std::vector<Timer> arrivals_;
  Application* application_ = nullptr;
  std::optional<Autoscaling> autoscaling_;
  Timer next_look_;
};

}  // namespace firedrill::sim
