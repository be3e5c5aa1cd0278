// system.lakeflow: the definitions of jobs and the timelines of their runs, in the spellings of those tables.
#include <set>

#include "sim/record/system/rows.hpp"

namespace firedrill::sim {
namespace {

std::int64_t whole_seconds(Duration duration) {
  return std::chrono::floor<std::chrono::seconds>(duration).count();
}

// The result_state and termination_code of a Jobs API result.
std::pair<std::string_view, std::string_view> timeline_outcome(Result result) {
  static const std::map<std::string_view, std::pair<std::string_view, std::string_view>> outcomes{
      {"SUCCESS", {"SUCCEEDED", "SUCCESS"}},
      {"SUCCESS_WITH_FAILURES", {"SUCCEEDED", "SUCCESS"}},
      {"FAILED", {"FAILED", "RUN_EXECUTION_ERROR"}},
      {"TIMEDOUT", {"TIMED_OUT", "RUN_EXECUTION_ERROR"}},
      {"CANCELED", {"CANCELLED", "CANCELLED"}},
      {"UPSTREAM_FAILED", {"BLOCKED", "SKIPPED"}},
      {"UPSTREAM_CANCELED", {"CANCELLED", "CANCELLED"}},
      {"MAXIMUM_CONCURRENT_RUNS_REACHED", {"SKIPPED", "MAX_CONCURRENT_RUNS_EXCEEDED"}},
  };
  const auto found = outcomes.find(result_name(result));
  return found != outcomes.end() ? found->second
                                 : std::pair<std::string_view, std::string_view>("SKIPPED", "SKIPPED");
}

std::string_view code_of(const AttemptRecord& attempt) {
  const bool says_more = attempt.result == Result::Failed && !attempt.termination_code.empty();
  return says_more ? attempt.termination_code : timeline_outcome(attempt.result).second;
}

void fill_jobs(SystemRows& rows) {
  std::map<std::int64_t, Instant> created;
  for (const JobRecord& job : rows.record.jobs) {
    rows.add({kAccountId,
              kWorkspaceId,
              Cell::id(job.id),
              job.name,
              {},
              {},
              job.tags,
              job.changed,
              {},
              Cell::unless_empty(job.run_as),
              Cell::unless_empty(job.run_as),
              job.timeout.transform(whole_seconds),
              created.try_emplace(job.id, job.changed).first->second});
  }
}

void fill_job_tasks(SystemRows& rows) {
  std::map<std::int64_t, const JobRecord*> previous;
  for (const JobRecord& job : rows.record.jobs) {
    const auto add = [&](const JobRecord::Task& task, const Cell& deleted) {
      rows.add({kAccountId, kWorkspaceId, Cell::id(job.id), task.key, task.depends_on, job.changed, deleted});
    };
    for (const JobRecord::Task& task : job.tasks) add(task, {});
    const JobRecord* before = std::exchange(previous[job.id], &job);
    if (before == nullptr) continue;
    for (const JobRecord::Task& task : before->tasks) {
      if (!std::ranges::contains(job.tasks, task.key, &JobRecord::Task::key)) add(task, job.changed);
    }
  }
}

// What the attempts of one pass over a run's tasks tell about it.
struct PassFacts {
  std::set<std::string> clusters;
  std::string_view failure_code;
  Duration setup{};
};

PassFacts facts_of(const RunRecord& run, int repair) {
  PassFacts facts;
  for (const JobTaskRecord& task : run.tasks) {
    std::string_view last_code;
    for (const AttemptRecord& attempt : task.attempts) {
      if (attempt.repair != repair) continue;
      if (attempt.cluster) facts.clusters.insert(std::to_string(*attempt.cluster));
      last_code = attempt.result == Result::Failed ? code_of(attempt) : "";
      facts.setup += attempt.setup;
    }
    if (facts.failure_code.empty()) facts.failure_code = last_code;
  }
  return facts;
}

void add_pass(SystemRows& rows, const RunRecord& run, int repair) {
  const PassRecord& pass = repair == 0 ? run.original : run.repairs[repair - 1];
  const bool ended = run.ended || repair < std::ssize(run.repairs);
  const Instant start = repair == 0 ? run.start : pass.start;
  const Instant end = !ended ? rows.now : run.tasks.empty() ? start : later(pass.start, pass.duration);
  const PassFacts facts = facts_of(run, repair);
  auto [state, code] = timeline_outcome(run.repairs.empty() ? run.result : pass.result);
  if (state == "FAILED" && !facts.failure_code.empty()) code = facts.failure_code;
  const Duration queued = repair == 0 ? run.queued : Duration{};
  for (const auto& [from, to] : rows.hourly(start, end)) {
    const bool last = ended && to == end;
    const auto seconds = [&](Duration span) {
      return last && run.tasks.size() == 1 ? whole_seconds(span) : 0;
    };
    rows.add({kAccountId, kWorkspaceId, Cell::id(run.job_id), Cell::id(run.id), from, to,
              run.trigger == "ONE_TIME" ? "ONETIME" : run.trigger, std::string_view("JOB_RUN"), run.name,
              std::vector(facts.clusters.begin(), facts.clusters.end()), last ? state : Cell(),
              last ? code : Cell(), run.parameters, seconds(facts.setup), seconds(queued),
              seconds(end - start), 0, seconds(end - start - queued - facts.setup)});
  }
}

void fill_job_runs(SystemRows& rows) {
  for (const RunRecord& run : rows.record.runs) {
    for (int repair = 0; repair <= std::ssize(run.repairs); ++repair) add_pass(rows, run, repair);
  }
}

void add_attempt(SystemRows& rows, const RunRecord& run, const JobTaskRecord& task,
                 const AttemptRecord& attempt) {
  const Instant end = later(attempt.start, attempt.duration);
  std::vector<std::string> clusters;
  if (attempt.cluster) clusters.push_back(std::to_string(*attempt.cluster));
  for (const auto& [from, to] : rows.hourly(attempt.start, end)) {
    const bool last = to == end;
    rows.add({kAccountId, kWorkspaceId, Cell::id(run.job_id), attempt.id != 0 ? Cell::id(attempt.id) : Cell(),
              Cell::id(run.id), Cell::id(run.id), from, to, task.task_key, clusters,
              last ? timeline_outcome(attempt.result).first : Cell(), last ? code_of(attempt) : Cell(),
              last ? whole_seconds(attempt.setup) : 0, 0,
              last ? whole_seconds(attempt.duration - attempt.setup) : 0});
  }
}

void fill_task_runs(SystemRows& rows) {
  for (const RunRecord& run : rows.record.runs) {
    for (const JobTaskRecord& task : run.tasks) {
      for (const AttemptRecord& attempt : task.attempts) add_attempt(rows, run, task, attempt);
      if (task.attempts.empty() && run.ended)
        add_attempt(rows, run, task, {.result = task.result, .start = later(run.start, run.duration)});
    }
  }
}

}  // namespace

std::vector<SystemTable> lakeflow_tables() {
  const std::string keys = "account_id string, workspace_id string, job_id string, ";
  return {
      {"lakeflow", "jobs",
       keys + "name string, description string, creator_id string, tags map<string,string>, "
              "change_time timestamp, delete_time timestamp, run_as string, run_as_user_name string, "
              "timeout_seconds bigint, create_time timestamp",
       fill_jobs},
      {"lakeflow", "job_tasks",
       keys + "task_key string, depends_on_keys array<string>, change_time timestamp, delete_time timestamp",
       fill_job_tasks},
      {"lakeflow", "job_run_timeline",
       keys + "run_id string, period_start_time timestamp, period_end_time timestamp, trigger_type string, "
              "run_type string, run_name string, compute_ids array<string>, result_state string, "
              "termination_code string, job_parameters map<string,string>, setup_duration_seconds bigint, "
              "queue_duration_seconds bigint, run_duration_seconds bigint, cleanup_duration_seconds bigint, "
              "execution_duration_seconds bigint",
       fill_job_runs},
      {"lakeflow", "job_task_run_timeline",
       keys + "run_id string, job_run_id string, parent_run_id string, period_start_time timestamp, "
              "period_end_time timestamp, task_key string, compute_ids array<string>, result_state string, "
              "termination_code string, setup_duration_seconds bigint, cleanup_duration_seconds bigint, "
              "execution_duration_seconds bigint",
       fill_task_runs},
  };
}

}  // namespace firedrill::sim
