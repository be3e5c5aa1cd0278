#include "sim/platform/simulate.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "engine/io/file_system.hpp"
#include "sim/platform/call_log.hpp"
#include "sim/platform/cluster.hpp"
#include "sim/platform/faults.hpp"

namespace firedrill::sim {
namespace {

constexpr std::string_view kOnlyJob = "main";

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

// The world as one program sees it. Members are in the order in which they depend on one another.
class World final : public DriverHost {
 public:
  explicit World(const Simulation& simulation) : simulation_(simulation) {
    if (simulation.cluster) set_all(conf_, simulation.cluster->spark_conf);
    set_all(conf_, simulation.conf);
    if (simulation.cluster) cluster_.emplace(loop_, *simulation.cluster, record_.clusters.emplace_back());
    settings_for(conf_);
  }
  ~World() override { close_session(); }

  Record run() && {
    faults_.begin();
    if (cluster_) cluster_->start();
    attempt_.application.start = loop_.now();
    ProgramEnd end = run_driver(simulation_.program, simulation_.options, *this);
    close_session();
    calls_.end();
    faults_.end();
    if (cluster_) cluster_->terminate();

    const Result result = end.exit_status == 0 ? Result::Success : Result::Failed;
    const Duration duration = loop_.now().time_since_epoch();
    attempt_.result = result;
    attempt_.duration = duration;
    attempt_.exit_status = end.exit_status;
    attempt_.error = std::move(end.error);
    RunRecord& run = record_.runs.emplace_back(std::string(kOnlyJob), result, Instant{}, duration);
    if (result != Result::Success) run.blockers.emplace_back(kOnlyJob);
    run.tasks.emplace_back(std::string(kOnlyJob), result).attempts.push_back(std::move(attempt_));
    return std::move(record_);
  }

  Session& open_session(const Conf::Entries& builder_settings) override {
    close_session();
    Conf conf = conf_;
    set_all(conf, builder_settings);
    const SparkSettings settings = settings_for(conf);
    name_application(conf);

    Node& driver = cluster_ ? cluster_->driver() : local_machines_.emplace_back(loop_, 0, "localhost", local_machine(settings));
    application_ = &applications_.emplace_back(surroundings(driver), settings);
    if (cluster_) {
      cluster_->attach(*application_, conf);
    } else {
      application_->executors().start_on(driver);
    }
    faults_.aim_at(application_, cluster_ ? &*cluster_ : nullptr);
    const RandomStream seeds = random_.derive("session").derive(sessions_.size());
    Session& session = sessions_.emplace_back(Runtime{conf, simulation_.files, *application_, seeds}, simulation_.metastore);
    if (simulation_.prepare_session) simulation_.prepare_session(session);
    return session;
  }

  void stop_session() override { close_session(); }

  void begin_call(const ProgramCall& call) override {
    calls_.begin(call);
    if (application_ == nullptr) return;
    const std::string file = std::filesystem::path(call.file).filename();
    application_->call_site = fmt::format("{} at {}:{}", call.name, file, call.line);
  }

  void set_job_description(std::optional<std::string> description) override {
    if (application_ != nullptr) application_->job_description = std::move(description);
  }

  std::int64_t read_clock() override {
    sleep(costs::kReadClock);
    return micros_since_1970(simulation_.start_micros, loop_.now());
  }

  void sleep(Duration duration) override {
    loop_.run_for(duration);
    lookahead_.discard_all();  // For a job left running: the program may end at any moment.
  }

  void print(std::string_view text) override { emit(simulation_.print, attempt_.stdout_text, text); }
  void print_error(std::string_view text) override { emit(simulation_.print_error, attempt_.stderr_text, text); }
  [[nodiscard]] std::vector<int> watched_lines() const override { return faults_.watched_lines(); }
  void after_line(int line) override { faults_.after_line(line); }

 private:
  static void emit(const std::function<void(std::string_view)>& live, std::string& kept, std::string_view text) {
    if (live) {
      live(text);
    } else {
      kept += text;
    }
  }

  SparkSettings settings_for(const Conf& conf) { return cluster_ ? cluster_->settings_for(conf) : local_settings(conf); }

  void name_application(Conf& conf) {
    ApplicationRecord& application = attempt_.application;
    application.local = !cluster_;
    application.id = fmt::format("{}-{}", cluster_ ? "app" : "local", simulation_.start_micros / 1000 + whole_ms(loop_.now()));
    application.name = conf.text("spark.app.name");
    conf.set("spark.app.id", application.id);
    if (cluster_) conf.set("spark.master", "spark://driver:7077");
    if (!conf.has("spark.master")) conf.set("spark.master", "local[*]");
    application.settings = conf.entries();
  }

  Surroundings surroundings(Node& driver) {
    return {.loop = loop_,
            .driver = driver,
            .store = store_,
            .files = *simulation_.files,
            .lookahead = lookahead_,
            .record = attempt_.application,
            .random = random_.derive("spark"),
            .start_micros = simulation_.start_micros,
            .on_worker_output = [this](std::string_view text) { print_error(text); },
            .on_stage_progress = [this](int stage, double share) { faults_.stage_progressed(stage, share); },
            .on_driver_health = [this](bool responsive) { log_driver_health(responsive); }};
  }

  void log_driver_health(bool responsive) {
    if (!cluster_) return;
    if (responsive) {
      cluster_->log("DRIVER_HEALTHY", "The driver responds again.");
    } else {
      cluster_->log("DRIVER_NOT_RESPONDING", "The driver is up but does not respond, likely because of GC.");
    }
  }

  // The session is kept, since the program may still hold its DataFrames.
  void close_session() {
    if (application_ == nullptr) return;
    std::exchange(application_, nullptr)->stop();
    faults_.aim_at(nullptr, nullptr);
    if (cluster_) cluster_->detach();
    attempt_.application.duration = loop_.now() - attempt_.application.start;
    if (!sessions_.empty()) name_unmodelled_settings(sessions_.back().conf());
  }

  void name_unmodelled_settings(const Conf& conf) {
    for (const auto& [key, value] : conf.entries()) {
      if (!key.starts_with("spark.") || Conf::is_modelled(key) || !unmodelled_.insert(key).second) continue;
      record_.notices.push_back(fmt::format("{} is not modelled, and had no effect.", key));
    }
  }

  const Simulation& simulation_;
  RandomStream random_{simulation_.options.seed};
  Conf conf_;
  Record record_{.start_micros = simulation_.start_micros};
  AttemptRecord attempt_;
  CallLog calls_{attempt_.application};
  std::set<std::string> unmodelled_;

  EventLoop loop_;
  Lookahead lookahead_{simulation_.options.threads};
  ObjectStore store_{loop_, simulation_.cluster ? costs::kCloudStore : costs::kLocalFiles};
  std::optional<Cluster> cluster_;
  std::deque<Node> local_machines_;
  Faults faults_{loop_, lookahead_, simulation_.events, record_};
  std::deque<Application> applications_;
  std::deque<Session> sessions_;
  Application* application_ = nullptr;  // The one that is running.
};

}  // namespace

Record simulate(const Simulation& simulation) { return World(simulation).run(); }

}  // namespace firedrill::sim
