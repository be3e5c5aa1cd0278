#pragma once

#include <deque>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/platform/compute/cloud.hpp"
#include "sim/platform/compute/init_scripts.hpp"
#include "sim/platform/libraries/installer.hpp"
#include "sim/spark/application.hpp"

namespace firedrill::sim {

// Why a task could not start, or go on, through no fault of its code.
struct SetupFailure {
  std::string code;  // The task's termination code: "CLUSTER_ERROR", "LIBRARY_INSTALLATION_ERROR".
  std::string type;  // Of its error.
  std::string message;
};

// What all clusters of a simulation share.
struct ClusterSurroundings {
  EventLoop& loop;
  Cloud& cloud;
  const Platform& platform;
  const Conf::Entries& conf;  // Overrides each cluster's.
  RandomStream random;
};

// The machines that applications run on.
// Models: a start (machines, then init scripts, then Spark) and each way in which it fails; restarts; the
// loss and replacement of nodes; and autoscaling by the policy of Spark's dynamic allocation: double while
// tasks wait, and give back a node that has been idle and holds nothing.
// Omits: starting with only some of the workers, the warning before a spot node goes, and elastic disks.
class Cluster {
 public:
  Cluster(const ClusterSurroundings& around, ClusterSpec spec, ClusterRecord& record);

  // On a task's strand. Starts the cluster if need be, installs libraries, and returns when the task can run.
  std::optional<SetupFailure> prepare(const std::vector<Library>& libraries, Program* program,
                                      RunPass pass = {});
  // On a task's strand. Does the task's work, which is interrupted if the cluster stops or restarts.
  std::optional<SetupFailure> host(Callback work);

  void edit(const ClusterEdit& change) { change(spec_); }
  void restart();  // If it has been started.
  void terminate(std::string why = "JOB_FINISHED: no task needs it any more.");
  [[nodiscard]] bool terminated() const { return state_ == State::Terminated; }
  [[nodiscard]] int id() const { return record_.id; }
  [[nodiscard]] const ClusterSpec& spec() const { return spec_; }

  [[nodiscard]] SparkSettings settings_for(const Conf& conf) const;
  void attach(Application& application, const Conf& conf);  // Gives it executors, from now on.
  void detach(Application& application);
  // They live for as long as any application is attached.
  [[nodiscard]] const std::shared_ptr<Executors>& executors() const { return executors_; }

  [[nodiscard]] Node& driver() { return lives_.back().driver; }
  [[nodiscard]] Node* find_worker(int id);
  void lose(Node& node, std::string_view how = "");
  void reclaim_spot_nodes();
  void log(std::string type, std::string message);

 private:
  enum class State { Defined, Pending, Running, Terminated };
  // The nodes of one start. Earlier ones are kept, since tasks may still unwind on them.
  struct Life {
    Life(EventLoop& loop, const NodeType& type) : driver(loop, -1, "driver", type) {}
    Node driver;
    std::deque<Node> workers;
    std::optional<SetupFailure> end;  // What its tasks fail with.
  };
  struct Lease {
    Machine machine;
    std::size_t use = 0;   // Indexes the record's nodes.
    Node* node = nullptr;  // Once it has joined.
    Timer reclaim;
  };
  using Leases = std::vector<Lease*>;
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
  class InUse;

  // cluster.cpp
  void start();
  void run_scripts(Callback then);
  void start_spark(const Leases& leases);
  void fail(const Termination& reason, std::string task_code = "CLUSTER_ERROR");
  void end_life(SetupFailure for_tasks);

  // compute/nodes.cpp
  Leases lease(const std::vector<Machine>& machines);
  void give_back(const std::function<bool(const Lease&)>& which, bool reusable);
  void join(Lease& lease);
  void reclaim(Node& node);
  [[nodiscard]] int workers() const;  // Those on their way included.
  void request_workers(int count, std::string_view cause);
  void finish_resize(const Leases& leases);
  void fail_resize(int count, const Termination& reason);

  // compute/autoscaling.cpp
  void begin_autoscaling(const Conf& conf);
  void autoscale();
  void grow(Autoscaling& scaling);
  void shrink(Autoscaling& scaling);

  ClusterSurroundings around_;
  EventLoop& loop_ = around_.loop;
  ClusterSpec spec_;
  ClusterRecord& record_;
  State state_ = State::Defined;
  std::deque<Life> lives_;
  std::list<Lease> leases_;
  FetchedScripts scripts_;  // As they last ran.
  std::optional<Installer> installer_;
  std::vector<Timer> steps_;  // Of starting and resizing.
  int requested_ = 0;
  Duration backoff_{};  // After a resize that failed.
  Instant next_resize_;
  int tasks_ = 0;
  Timer idle_;
  std::vector<Application*> applications_;
  std::shared_ptr<Executors> executors_;
  std::optional<Autoscaling> autoscaling_;
  Timer next_look_;
};

}  // namespace firedrill::sim
