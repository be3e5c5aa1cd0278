#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/cluster_spec.hpp"
#include "sim/spark/application.hpp"

namespace firedrill::sim {

// Why a task could not start.
struct SetupFailure {
  std::string code;  // The task's termination code: "CLUSTER_ERROR", "LIBRARY_INSTALLATION_ERROR".
  std::string type;  // Of its error.
  std::string message;
};

// The machines that applications run on.
// Models: the time to start a node, the replacement of a lost one, and autoscaling by the policy of Spark's
// dynamic allocation: double while tasks wait, and give back a node that has been idle and holds nothing.
// Omits: quotas, spot markets, pools, and the loss of the driver's node.
class Cluster {
 public:
  Cluster(EventLoop& loop, ClusterSpec spec, ClusterRecord& record);

  // On a task's strand. Starts the cluster if need be, and returns when the task can run on it.
  std::optional<SetupFailure> prepare(const std::vector<Library>& libraries, Program* program);
  void terminate();
  [[nodiscard]] bool terminated() const { return state_ == State::Terminated; }
  [[nodiscard]] int id() const { return record_.id; }
  [[nodiscard]] const ClusterSpec& spec() const { return spec_; }

  [[nodiscard]] SparkSettings settings_for(const Conf& conf) const;
  void attach(Application& application, const Conf& conf);  // Gives it executors, from now on.
  void detach(Application& application);
  // They live for as long as any application is attached.
  [[nodiscard]] const std::shared_ptr<Executors>& executors() const { return executors_; }

  [[nodiscard]] Node& driver() { return driver_; }
  [[nodiscard]] Node* find_worker(int id);
  void lose(Node& node);
  void log(std::string type, std::string message);

 private:
  enum class State { Defined, Pending, Running, Terminated };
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
  [[nodiscard]] int count_tasks(int (TaskScheduler::*count)() const) const;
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
  State state_ = State::Defined;
  std::vector<Application*> applications_;
  std::shared_ptr<Executors> executors_;
  std::optional<Autoscaling> autoscaling_;
  Timer next_look_;
};

}  // namespace firedrill::sim
