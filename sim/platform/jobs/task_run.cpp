// The attempts at one task of a run.
#include <list>

#include <fmt/format.h>

#include "engine/values/number_text.hpp"
#include "sim/platform/jobs/job_service.hpp"
#include "sim/platform/jobs/references.hpp"
#include "sim/platform/jobs/retries.hpp"
#include "sim/platform/program_host.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxIterations = 10'000;

// Runs `cleanup` however its scope is left: an attempt may be interrupted at any wait.
class OnExit {
 public:
  explicit OnExit(Callback cleanup) : cleanup_(std::move(cleanup)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { cleanup_(); }

 private:
  Callback cleanup_;
};

bool condition_holds(const std::string& op, const std::string& left, const std::string& right) {
  if (op == "EQUAL_TO" || op == "NOT_EQUAL") return (left == right) == (op == "EQUAL_TO");
  const std::optional<double> a = parse_double(left);
  const std::optional<double> b = parse_double(right);
  if (!a || !b)
    throw BadConfiguration(fmt::format("{} compares numbers, but got '{}' and '{}'.", op, left, right));
  if (*a == *b) return op.ends_with("OR_EQUAL");
  return op.starts_with("GREATER") ? *a > *b : *a < *b;
}

// What one attempt does. It leaves the result as it is if it is interrupted.
class Attempt {
 public:
  Attempt(Run& run, const TaskSpec& task, const std::optional<Iteration>& iteration, AttemptRecord& record,
          Alerts& alerts)
      : run_(run), task_(task), record_(record), alerts_(alerts) {
    if (iteration) references_.input = iteration->input;
  }

  void perform() {
    try {
      std::visit([this](const auto& work) { perform(work); }, task_.work);
      const bool failed = record_.error || record_.exit_status != 0;
      record_.result = failed ? Result::Failed : Result::Success;
    } catch (const BadConfiguration& error) {
      fail_with("INVALID_RUN_CONFIGURATION", "InvalidRunConfiguration", error.what());
      record_.result = Result::Failed;
    }
  }

 private:
  void fail_with(std::string code, std::string type, std::string message) {
    record_.termination_code = std::move(code);
    const std::string traceback = fmt::format("{}: {}\n", type, message);
    record_.error =
        ProgramError{.type = std::move(type), .message = std::move(message), .traceback = traceback};
  }

  Cluster* find_cluster(const task::Code& code) {
    if (!task_.compute && !code.program && task_.libraries.empty()) return nullptr;
    const Compute compute = task_.compute.value_or(Compute());
    if (compute.scope == Compute::Scope::Shared) return workspace_.clusters.shared(compute.key);
    if (compute.scope == Compute::Scope::Run) return &run_.job_cluster(compute.key);
    return &workspace_.clusters.create(*compute.new_cluster, run_.record.id);
  }

  // A job's parameters beat a task's own of the same name.
  std::optional<Program> prepared(const task::Code& code) {
    std::optional<Program> program = code.program;
    if (!program) return program;
    if (program->in_scenario) {
      for (std::string& argument : program->arguments) argument = references_.fill(argument);
    }
    for (auto& [name, value] : program->parameters) value = references_.fill(value);
    for (const auto& [name, value] : run_.record.parameters) program->parameters[name] = value;
    return program;
  }

  void perform(const task::Code& code) {
    references_.notebook_path = code.notebook_path;
    std::optional<Program> program = prepared(code);
    Cluster* const cluster = find_cluster(code);
    const OnExit release([&] {
      if (task_.compute && task_.compute->scope == Compute::Scope::Task) cluster->terminate();
    });
    if (cluster != nullptr) {
      record_.cluster = cluster->id();
      const std::optional<SetupFailure> failure =
          cluster->prepare(task_.libraries, program ? &*program : nullptr, {run_.record.id, record_.repair});
      record_.setup = workspace_.loop.now() - record_.start;
      if (failure) return fail_with(failure->code, failure->type, failure->message);
    }
    if (program) record_.program = std::make_shared<const Program>(*program);
    if (cluster == nullptr) return work_on(cluster, code, program);
    const std::optional<SetupFailure> failure = cluster->host([&] { work_on(cluster, code, program); });
    if (failure) fail_with(failure->code, failure->type, failure->message);
  }

  void work_on(Cluster* cluster, const task::Code& code, const std::optional<Program>& program) {
    RandomStream luck = random_.derive("flaky");
    if (const action::Flaky* flaky = run_.service.flakiness(run_.record.job, task_.key);
        flaky != nullptr && luck.unit() < flaky->probability) {
      workspace_.loop.run_for(stretched(code.takes, luck.unit()));
      return fail_with("RUN_EXECUTION_ERROR", "IOError", flaky->error);
    }
    if (program) run_code(*program, cluster);
    if (!record_.error && record_.exit_status == 0) workspace_.loop.run_for(code.takes);
  }

  void run_code(const Program& program, Cluster* cluster) {
    const auto report_backlog = [this](const auto& backlog) {
      alerts_.observe_backlog(backlog);
      run_.alerts.observe_backlog(backlog);
    };
    ProgramEnd end = run_program(workspace_, program,
                                 {.key = task_.key,
                                  .cluster = cluster,
                                  .random = random_,
                                  .context = {run_.record.run_as, workspace_.record, report_backlog},
                                  .find_value = std::bind_front(find_task_value, std::cref(run_.record))},
                                 record_);
    record_.exit_status = end.exit_status;
    record_.error = std::move(end.error);
  }

  void perform(const task::Condition& condition) {
    run_.record.find(task_.key)->outcome =
        condition_holds(condition.op, references_.fill(condition.left), references_.fill(condition.right));
  }

  // One iteration that fails does not stop the others.
  void perform(const task::ForEach& each) {
    const std::vector<std::string> inputs = loop_inputs(references_.fill(each.inputs));
    if (inputs.size() > kMaxIterations)
      throw BadConfiguration(fmt::format("A for-each task takes at most {} inputs.", kMaxIterations));
    int next = 0;
    int failures = 0;
    const auto take_inputs = [&] {
      while (next < std::ssize(inputs)) {
        const int index = next++;
        if (run_task(run_, *each.task, Iteration{index, inputs[index]}) != Result::Success) ++failures;
      }
    };
    std::list<Strand> lanes;
    while (std::ssize(lanes) < std::min<std::int64_t>(each.concurrency, std::ssize(inputs)))
      lanes.emplace_back(workspace_.loop, take_inputs);
    workspace_.loop.run_until([&] { return std::ranges::all_of(lanes, &Strand::ended); });
    run_.record.find(each.task->key)->result = failures > 0 ? Result::Failed : Result::Success;
    if (failures == 0) return;
    const auto& attempts = run_.record.find(each.task->key)->attempts;
    const auto from_last = std::ranges::find_last_if(attempts, is_failure, &AttemptRecord::result);
    const AttemptRecord& last = from_last.front();
    fail_with("RUN_EXECUTION_ERROR", "RunExecutionError",
              fmt::format("{} of {} iterations failed, the last with the input {}.", failures, inputs.size(),
                          inputs[*last.iteration]));
    if (last.error) record_.error->traceback.insert(0, last.error->traceback);
  }

  void perform(const task::RunJob& call) {
    TextMap parameters = call.parameters;
    for (auto& [name, value] : parameters) value = references_.fill(value);
    for (const auto& [name, value] : run_.record.parameters) parameters[name] = value;
    const RunRecord& child = run_.service.start_child(call.job, parameters, run_.record);
    record_.child_run = child.id;
    const OnExit cancel([&] { run_.service.cancel(child); });
    workspace_.loop.run_until([&] { return child.ended; });
    if (!is_failure(child.result)) return;
    fail_with("RUN_EXECUTION_ERROR", "RunExecutionError",
              fmt::format("Run {} of {} ended {}.", child.id, call.job, result_name(child.result)));
  }

  Run& run_;
  Workspace& workspace_ = run_.workspace;
  const TaskSpec& task_;
  AttemptRecord& record_;
  Alerts& alerts_;
  References references_{.start_micros = workspace_.simulation.start_micros,
                         .run = run_.record,
                         .task = task_.key,
                         .attempt = &record_};
  // Named, so that another job or one more task changes no draw here.
  RandomStream random_ = workspace_.random.derive(run_.record.job)
                             .derive(run_.record.number)
                             .derive(task_.key)
                             .derive(record_.iteration.value_or(0))
                             .derive(record_.number);
};

std::string termination_code(Result result) {
  return result == Result::Success    ? "SUCCESS"
         : result == Result::Failed   ? "RUN_EXECUTION_ERROR"
         : result == Result::Canceled ? "USER_CANCELED"
                                      : "CANCELED";
}

// On a cluster, a program gets a strand of its own.
Strand::Stack stack_for(const TaskSpec& task, const Simulation& simulation) {
  const auto* code = std::get_if<task::Code>(&task.work);
  if (code == nullptr || (!code->program && !task.compute && task.libraries.empty()))
    return Strand::Stack::Waiting;
  return simulation.clusters.empty() ? Strand::Stack::Program : Strand::Stack::Installing;
}

Result attempt_task(Run& run, const TaskSpec& task, const std::optional<Iteration>& iteration,
                    Retries& retries) {
  EventLoop& loop = run.workspace.loop;
  JobTaskRecord& history = *run.record.find(task.key);
  AttemptRecord record{.id = run.service.next_id(),
                       .repair = static_cast<int>(run.record.repairs.size()),
                       .result = Result::Canceled,
                       .start = loop.now()};
  if (iteration) record.iteration = iteration->index;
  record.number =
      static_cast<int>(std::ranges::count(history.attempts, record.iteration, &AttemptRecord::iteration));
  Alerts alerts(run.workspace, task.watch, run.record, task.key, record.id);
  alerts.started(retries.count() > 0 && task.watch.last_attempt_only);
  {
    bool timed_out = false;
    const OnExit keep([&] {
      if (record.result == Result::Canceled) record.result = timed_out ? Result::TimedOut : run.stopped_as();
      if (record.termination_code.empty()) record.termination_code = termination_code(record.result);
      record.duration = loop.now() - record.start;
      retries.judge(record);
      if (!task.watch.last_attempt_only || !retries.is_due()) alerts.ended(record.result);
      history.result = record.result;
      history.attempts.push_back(std::move(record));
    });
    Attempt attempt(run, task, iteration, record, alerts);
    const Strand work(loop, [&] { attempt.perform(); }, stack_for(task, run.workspace.simulation));
    const Timer timeout =
        task.watch.timeout ? loop.after(*task.watch.timeout, [&] { timed_out = true; }) : Timer();
    loop.run_until([&] { return timed_out || work.ended(); });
  }
  return history.result;
}

}  // namespace

Result run_task(Run& run, const TaskSpec& task, const std::optional<Iteration>& iteration) {
  EventLoop& loop = run.workspace.loop;
  Retries retries(run, task);
  while (true) {
    const Instant earliest_retry = later(loop.now(), task.min_retry_interval);
    const Result result = attempt_task(run, task, iteration, retries);
    if (!retries.is_due()) return result;
    loop.run_for(earliest_retry - loop.now());
  }
}

}  // namespace firedrill::sim
