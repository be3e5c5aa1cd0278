#include "sim/platform/cluster.hpp"

#include <fmt/format.h>

#include "sim/kernel/strand.hpp"

namespace firedrill::sim {

// Keeps the cluster from stopping for lack of work.
class Cluster::InUse {
 public:
  explicit InUse(Cluster& cluster) : cluster_(cluster) {
    ++cluster.tasks_;
    cluster.idle_ = {};
  }
  InUse(const InUse&) = delete;
  InUse& operator=(const InUse&) = delete;
  ~InUse() {
    const std::optional<Duration> patience = cluster_.spec_.autotermination;
    if (--cluster_.tasks_ > 0 || !patience || cluster_.record_.run) return;
    cluster_.idle_ = cluster_.loop_.after(
        *patience, [&cluster = cluster_] { cluster.terminate("INACTIVITY: no task has used it."); });
  }

 private:
  Cluster& cluster_;
};

Cluster::Cluster(const ClusterSurroundings& around, ClusterSpec spec, ClusterRecord& record)
    : around_(around), spec_(std::move(spec)), record_(record) {
  record_.key = spec_.key + spec_.name_suffix;
  record_.kind = spec_.serverless_start ? ClusterKind::Serverless
                 : record.run           ? ClusterKind::Job
                                        : ClusterKind::AllPurpose;
}

void Cluster::log(std::string type, std::string message) {
  record_.events.push_back({loop_.now(), std::move(type), std::move(message)});
}

std::optional<SetupFailure> Cluster::prepare(const std::vector<Library>& libraries, Program* program,
                                             RunPass pass) {
  const InUse use(*this);
  if (state_ == State::Defined) {
    log("CREATING", fmt::format("Requested a driver and {} workers.", spec_.workers));
    start();
  }
  // It goes round again if the cluster restarts, or its scripts change, before the task has begun.
  while (true) {
    loop_.run_until([this] { return state_ != State::Pending; });
    const Life& life = lives_.back();
    if (life.end) return life.end;
    if (scripts_ != fetch_scripts(spec_, around_.platform)) {
      state_ = State::Pending;
      run_scripts([this] { state_ = State::Running; });
      continue;
    }

    std::expected<Installed, std::string> installed = installer_->install(spec_.libraries, libraries, pass);
    loop_.run_for(installer_->ready() - loop_.now());
    if (life.end) continue;
    if (!installed)
      return SetupFailure{"LIBRARY_INSTALLATION_ERROR", "LibraryInstallationError", installed.error()};
    installed->variables = spec_.variables;
    if (program != nullptr) program->installed = std::move(*installed);
    return std::nullopt;
  }
}

std::optional<SetupFailure> Cluster::host(Callback work) {
  const InUse use(*this);
  const Life& life = lives_.back();
  const Strand strand(loop_, std::move(work), Strand::Stack::Program);
  loop_.run_until([&] { return strand.ended() || life.end; });
  return strand.ended() ? std::nullopt : life.end;
}

void Cluster::start() {
  state_ = State::Pending;
  lives_.emplace_back(loop_, spec_.driver);
  record_.node_type = spec_.worker.name;
  record_.driver_node_type = spec_.driver.name;
  record_.workers = spec_.workers;
  record_.spark_version = spec_.spark_version;
  record_.tags = spec_.tags;

  std::optional<RuntimeImage> runtime = around_.platform.repository.find_runtime(spec_.spark_version);
  if (!runtime) {
    return fail({"INVALID_ARGUMENT", fmt::format("Invalid spark version {}.", spec_.spark_version)},
                "INVALID_CLUSTER_REQUEST");
  }
  installer_.emplace(loop_, around_.platform.repository, std::move(*runtime), record_);
  const std::expected<Cloud::Grant, Cloud::Refusal> grant =
      around_.cloud.acquire(spec_, true, spec_.workers, 0);
  if (!grant) {
    steps_.push_back(
        loop_.after(grant.error().takes, [this, reason = grant.error().reason] { fail(reason); }));
    return;
  }
  steps_.push_back(loop_.after(grant->takes, [this, leases = lease(grant->machines)] {
    run_scripts([this, leases] { start_spark(leases); });
  }));
}

void Cluster::run_scripts(Callback then) {
  scripts_ = fetch_scripts(spec_, around_.platform);
  if (scripts_.empty()) return then();
  log("INIT_SCRIPTS_STARTED",
      fmt::format("Running {} init script{}.", scripts_.size(), scripts_.size() == 1 ? "" : "s"));
  const ScriptsRun run(scripts_, loop_.now());
  steps_.push_back(loop_.at(run.end, [this, run, then = std::move(then)] mutable {
    record_.init_scripts = run.records;
    log("INIT_SCRIPTS_FINISHED", run.failure ? run.failure->message : "All init scripts succeeded.");
    run.failure ? fail(*run.failure) : then();
  }));
}

void Cluster::start_spark(const Leases& leases) {
  if (const std::optional<std::string> error = startup_error(spec_, around_.conf)) {
    return fail({"SPARK_STARTUP_FAILURE", "Spark did not start, because of its configuration: " + *error});
  }
  for (Lease* each : leases) join(*each);
  state_ = State::Running;
  log("RUNNING", "The cluster is running.");
}

void Cluster::restart() {
  if (state_ != State::Pending && state_ != State::Running) return;
  log("EDITED", "The cluster's definition was changed.");
  end_life({"CLUSTER_ERROR", "ClusterError",
            fmt::format("Cluster {} was edited, and restarted while the task ran.", record_.key)});
  log("RESTARTING", fmt::format("Requested a driver and {} workers.", spec_.workers));
  start();
}

void Cluster::terminate(std::string why) {
  const State was = std::exchange(state_, State::Terminated);
  if (was == State::Terminated || was == State::Defined) return;
  end_life({"CLUSTER_ERROR", "ClusterError", fmt::format("Cluster {} was terminated. {}", record_.key, why)});
  log("TERMINATING", std::move(why));
}

void Cluster::fail(const Termination& reason, std::string task_code) {
  record_.termination_code = reason.code;
  record_.termination_type = reason.type;
  record_.termination_message = reason.message;
  terminate(fmt::format("{} ({}): {}", reason.code, reason.type, reason.message));
  lives_.back().end->code = std::move(task_code);
}

void Cluster::end_life(SetupFailure for_tasks) {
  lives_.back().end = std::move(for_tasks);
  give_back([](const Lease&) { return true; }, true);
  steps_.clear();
  requested_ = 0;
  backoff_ = {};
  next_resize_ = {};
  autoscaling_.reset();
}

SparkSettings Cluster::settings_for(const Conf& conf) const {
  return cluster_settings(conf, spec_.driver, spec_.single_node() ? spec_.driver : spec_.worker);
}

void Cluster::attach(Application& application, const Conf& conf) {
  applications_.push_back(&application);
  if (std::exchange(executors_, application.share_executors())) return;
  if (spec_.single_node()) {
    application.executors().start_on(driver());
    return;
  }
  for (Node& node : lives_.back().workers) {
    if (!node.gone()) application.executors().start_on(node);
    if (!node.reachable()) application.executors().expect_timeout(node);
  }
  begin_autoscaling(conf);
}

void Cluster::detach(Application& application) {
  std::erase(applications_, &application);
  if (!applications_.empty()) return;
  executors_ = nullptr;
  autoscaling_.reset();
  next_look_ = {};
}

}  // namespace firedrill::sim
