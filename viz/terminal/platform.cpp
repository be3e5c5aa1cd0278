#include "viz/terminal/platform.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "viz/terminal/text.hpp"

namespace firedrill::viz {
namespace {

constexpr std::size_t kMostEventRows = 16;

// Of too many, the first few and the last few.
std::string abridged_table(std::vector<TextRow> rows, std::string_view alignment, bool all) {
  if (!all && rows.size() > kMostEventRows + 1) {
    const std::size_t left_out = rows.size() - kMostEventRows;
    const auto gap = rows.erase(rows.begin() + (kMostEventRows / 2), rows.end() - (kMostEventRows / 2));
    rows.insert(gap, {"", fmt::format("({} more)", left_out)});
  }
  return table_text(rows, alignment);
}

bool is_routine(const sim::ClusterRecord& cluster, const sim::ClusterEvent& event) {
  constexpr auto kRoutine =
      std::to_array<std::string_view>({"CREATING", "STARTING", "RUNNING", "DRIVER_HEALTHY",
                                       "INIT_SCRIPTS_STARTED", "INIT_SCRIPTS_FINISHED", "TERMINATING"});
  return !cluster.termination_code && std::ranges::contains(kRoutine, event.type);
}

const sim::ClusterRecord* cluster_of(const sim::Record& record, const sim::AttemptRecord& attempt) {
  return attempt.cluster && *attempt.cluster < std::ssize(record.clusters)
             ? &record.clusters[*attempt.cluster]
             : nullptr;
}

}  // namespace

std::string cluster_text(const sim::Record& record, const sim::AttemptRecord& attempt) {
  const sim::ClusterRecord* cluster = cluster_of(record, attempt);
  if (cluster == nullptr) return {};
  std::string text = fmt::format("{}: {} x {}", cluster->key, cluster->workers, cluster->node_type);
  if (const auto& executors = attempt.application.executors; !executors.empty())
    text += fmt::format(" ({}, {} heap)", counted(executors.front().cores, "core"),
                        size_text(executors.front().heap.count()));
  text += fmt::format("; driver {}", cluster->driver_node_type);
  if (sim::whole_ms(attempt.setup) > 0)
    text += fmt::format("\nThe task waited {} for it.", duration_text(sim::whole_ms(attempt.setup)));
  if (cluster->termination_code)
    text += fmt::format("\nTerminated with {}: {}", *cluster->termination_code, cluster->termination_message);
  for (const auto& [key, value] : attempt.application.settings) {
    if (key.starts_with("spark.sql.")) text += fmt::format("\n{} = {}", key, value);
  }
  return text;
}

std::string events_text(const sim::Record& record, const Focus& focus, Spoilers spoilers, bool all) {
  std::multimap<sim::Instant, TextRow> events;
  if (spoilers == Spoilers::Shown) {
    for (const sim::ActionRecord& action : record.actions)
      events.emplace(action.at, TextRow{"scenario", action.description});
  }
  for (const sim::ClusterRecord& cluster : record.clusters) {
    if (cluster.run && focus.run != nullptr && *cluster.run != focus.run->id) continue;
    for (const sim::ClusterEvent& event : cluster.events) {
      if (all || !is_routine(cluster, event))
        events.emplace(event.at,
                       TextRow{"cluster " + cluster.key, event.type + " " + first_line(event.message)});
    }
  }
  if (focus.attempt != nullptr) {
    for (const sim::ExecutorRecord& executor : focus.attempt->application.executors) {
      if (executor.removed)
        events.emplace(*executor.removed,
                       TextRow{fmt::format("executor {}", executor.id), first_line(executor.removal_reason)});
    }
  }
  std::vector<TextRow> rows;
  for (const auto& [at, cells] : events)
    rows.push_back({duration_text(sim::whole_ms(at)), cells[0], cells[1]});
  return abridged_table(std::move(rows), "rll", all);
}

std::string init_scripts_text(const sim::Record& record, bool all) {
  std::vector<std::string> logs;  // A job cluster runs the same scripts for every run.
  for (const sim::ClusterRecord& cluster : record.clusters) {
    for (const sim::InitScriptRecord& script : cluster.init_scripts) {
      if (!all && !script.status.starts_with("FAILED")) continue;
      std::string log = fmt::format("{} on {}: {}{}\n{}{}", script.path, cluster.key, script.status,
                                    script.exit_code ? fmt::format(", exit code {}", *script.exit_code) : "",
                                    indented(script.stdout_text, 2), indented(script.stderr_text, 2));
      if (!std::ranges::contains(logs, log)) logs.push_back(std::move(log));
    }
  }
  return logs | std::views::join | std::ranges::to<std::string>();
}

std::string libraries_text(const sim::Record& record, const sim::AttemptRecord& attempt, bool all) {
  const sim::ClusterRecord* cluster = cluster_of(record, attempt);
  if (cluster == nullptr) return {};
  std::vector<TextRow> rows;
  for (const sim::LibraryRecord& library : cluster->libraries) {
    if (!all && library.status == "INSTALLED" && library.hides.empty()) continue;
    rows.push_back({duration_text(sim::whole_ms(library.at)),
                    library.version.empty() ? library.requested : library.name + " " + library.version,
                    library.scope, library.status,
                    library.hides.empty() ? first_line(library.message) : "in place of " + library.hides});
  }
  return abridged_table(std::move(rows), "rllll", all);
}

std::string notifications_text(const sim::Record& record, const sim::RunRecord* only) {
  std::vector<TextRow> rows;
  for (const sim::NotificationRecord& sent : record.notifications) {
    if (only != nullptr && sent.run != only->id) continue;
    rows.push_back({duration_text(sim::whole_ms(sent.at)), sent.event,
                    sent.job + (sent.task.empty() ? "" : "/" + sent.task), "to " + sent.destination});
  }
  return abridged_table(std::move(rows), "rlll", only != nullptr);
}

}  // namespace firedrill::viz
