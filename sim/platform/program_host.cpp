#include "sim/platform/program_host.hpp"

#include <deque>

#include <fmt/format.h>

#include "engine/io/file_system.hpp"
#include "sim/platform/call_log.hpp"

namespace firedrill::sim {
namespace {

void set_all(Conf& conf, const Conf::Entries& entries) {
  for (const auto& [key, value] : entries) conf.set(key, value);
}

// In local mode, shuffle files stay in the page cache and nothing crosses a network.
NodeType local_machine(const SparkSettings& settings) {
  return {.name = "local",
          .cores = settings.executor_cores,
          .disk = costs::kLocalFiles.total,
          .network = costs::kLocalFiles.total};
}

// The world as one program sees it.
class ProgramHost final : public DriverHost {
 public:
  ProgramHost(Workspace& workspace, const ProgramTask& task, AttemptRecord& attempt)
      : workspace_(workspace), task_(task), attempt_(attempt) {
    attempt_.application.start = loop_.now();
  }
  ~ProgramHost() override {
    close_session();
    calls_.end();
    ++workspace_.activity;
  }

  Session& open_session(const Conf::Entries& builder_settings) override {
    close_session();
    Conf conf = starting_conf(simulation_, cluster_ != nullptr ? &cluster_->spec() : nullptr);
    set_all(conf, builder_settings);
    const SparkSettings settings = cluster_ != nullptr ? cluster_->settings_for(conf) : local_settings(conf);
    name_application(conf);

    Node& driver = cluster_ != nullptr
                       ? cluster_->driver()
                       : local_machines_.emplace_back(loop_, 0, "localhost", local_machine(settings));
    application_ = &applications_.emplace_back(surroundings(driver), settings);
    if (cluster_ != nullptr) {
      cluster_->attach(*application_, conf);
      workspace_.observer->executors_started();
    } else {
      application_->executors().start_on(driver);
    }
    const RandomStream seeds = task_.random.derive("session").derive(sessions_.size());
    Session& session =
        sessions_.emplace_back(Runtime{conf, simulation_.files, *application_, seeds}, simulation_.metastore);
    session.report_command = [this] { calls_.note_command(); };
    if (simulation_.prepare_session) simulation_.prepare_session(session, task_.context);
    return session;
  }

  void stop_session() override { close_session(); }

  void begin_call(const ProgramCall& call) override {
    calls_.begin(call);
    ++workspace_.activity;
    if (application_ == nullptr) return;
    const std::string file = std::filesystem::path(call.file).filename();
    application_->call_site = fmt::format("{} at {}:{}", call.name, file, call.line);
  }

  void set_job_description(std::optional<std::string> description) override {
    if (application_ != nullptr) application_->job_description = std::move(description);
  }

  std::int64_t read_clock() override {
    sleep(costs::kReadClock);
    return workspace_.now_micros();
  }

  void sleep(Duration duration) override {
    loop_.run_for(duration);
    workspace_.lookahead.discard_all();  // For a job left running: the program may end at any moment.
  }

  void print(std::string_view text) override { emit(simulation_.print, attempt_.stdout_text, text); }
  void print_error(std::string_view text) override {
    emit(simulation_.print_error, attempt_.stderr_text, text);
  }
  [[nodiscard]] std::vector<int> watched_lines() const override {
    return workspace_.observer->watched_lines(task_.key);
  }
  void after_line(int line) override { workspace_.observer->after_line(task_.key, line); }

  void set_task_value(const std::string& key, std::string json) override {
    attempt_.values[key] = std::move(json);
  }
  std::optional<std::string> task_value(const std::string& task, const std::string& key) override {
    return task_.find_value(task, key);
  }

 private:
  static void emit(const std::function<void(std::string_view)>& live, std::string& kept,
                   std::string_view text) {
    if (live) {
      live(text);
    } else {
      kept += text;
    }
  }

  void name_application(Conf& conf) {
    ApplicationRecord& application = attempt_.application;
    application.local = cluster_ == nullptr;
    application.id = application.local
                         ? fmt::format("local-{}", workspace_.now_micros() / 1000)
                         : fmt::format("app-{}-{:04}", workspace_.now_micros() / 1000, attempt_.id);
    application.name = conf.text("spark.app.name");
    conf.set("spark.app.id", application.id);
    if (!application.local) conf.set("spark.master", "spark://driver:7077");
    if (!conf.has("spark.master")) conf.set("spark.master", "local[*]");
    application.settings = conf.entries();
  }

  Surroundings surroundings(Node& driver) {
    return {.loop = loop_,
            .driver = driver,
            .store = workspace_.store,
            .files = *simulation_.files,
            .lookahead = workspace_.lookahead,
            .record = attempt_.application,
            .random = task_.random.derive("spark"),
            .start_micros = simulation_.start_micros,
            .running_executors = cluster_ != nullptr ? cluster_->executors() : nullptr,
            .on_worker_output = [this](std::string_view text) { print_error(text); },
            .on_stage_progress =
                [this](int stage, double share) {
                  workspace_.observer->stage_progressed(task_.key, stage, share);
                },
            .on_driver_health = [this](bool responsive) { log_driver_health(responsive); }};
  }

  void log_driver_health(bool responsive) {
    if (cluster_ == nullptr) return;
    if (responsive) {
      cluster_->log("DRIVER_HEALTHY", "The driver responds again.");
    } else {
      cluster_->log("DRIVER_NOT_RESPONDING", "The driver is up but does not respond, likely because of GC.");
    }
  }

  // The session is kept, since the program may still hold its DataFrames.
  void close_session() {
    if (application_ == nullptr) return;
    Application& application = *std::exchange(application_, nullptr);
    if (cluster_ != nullptr) cluster_->detach(application);
    application.stop();
    attempt_.application.duration = loop_.now() - attempt_.application.start;
    if (sessions_.empty()) return;
    for (const auto& [key, value] : sessions_.back().conf().entries()) {
      if (key.starts_with("spark.") && !Conf::is_modelled(key)) {
        workspace_.notice(fmt::format("{} is not modelled, and had no effect.", key));
      }
    }
  }

  Workspace& workspace_;
  const Simulation& simulation_ = workspace_.simulation;
  EventLoop& loop_ = workspace_.loop;
  const ProgramTask& task_;
  Cluster* cluster_ = task_.cluster;
  AttemptRecord& attempt_;
  CallLog calls_{attempt_.application};
  std::deque<Node> local_machines_;
  std::deque<Application> applications_;
  std::deque<Session> sessions_;
  Application* application_ = nullptr;  // The one that is running.
};

}  // namespace

Conf starting_conf(const Simulation& simulation, const ClusterSpec* cluster) {
  Conf conf;
  if (cluster != nullptr) set_all(conf, cluster->spark_conf);
  set_all(conf, simulation.conf);
  return conf;
}

ProgramEnd run_program(Workspace& workspace, const Program& program, const ProgramTask& task,
                       AttemptRecord& attempt) {
  ProgramHost host(workspace, task, attempt);
  return run_driver(program, workspace.simulation.options, host);
}

}  // namespace firedrill::sim
