#include "lab/reading/load_record.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "lab/reading/event_log_reader.hpp"
#include "lab/reading/line_reader.hpp"
#include "lab/reading/record_reader.hpp"

namespace firedrill::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWhatIsExpected =
    "expected a Spark event log, with one JSON event a line, or the output of `firedrill run --json`";

struct LoggedApplication {
  std::int64_t origin_ms = 0;
  sim::AttemptRecord attempt;
};

void read_events(LineReader& lines, std::optional<std::string_view> line, EventLogReader& reader) {
  simdjson::dom::parser parser;
  for (; line; line = lines.next()) {
    if (trim(*line).empty()) continue;
    simdjson::dom::element event;
    if (parser.parse(line->data(), line->size()).get(event) != simdjson::SUCCESS) {
      if (!lines.line_is_complete() && reader.has_begun()) return;  // Spark was in the middle of writing it.
      sim::reject(lines.place(), fmt::format("this line is not valid JSON; {}", kWhatIsExpected));
    }
    try {
      reader.read(JsonValue(event, "the line"));
    } catch (const JsonProblem& problem) {
      sim::reject(lines.place(), fmt::format("{}; {}", problem.what(), kWhatIsExpected));
    }
  }
}

LoggedApplication finished(EventLogReader reader, const fs::path& path) {
  if (!reader.has_begun())
    sim::reject(sim::Place::start_of(path), fmt::format("no application starts here; {}", kWhatIsExpected));
  const std::int64_t origin_ms = reader.origin_ms();
  return {origin_ms, std::move(reader).finish()};
}

LoggedApplication read_log(const std::vector<fs::path>& parts) {
  EventLogReader reader;
  for (const fs::path& part : parts) {
    LineReader lines(part);
    read_events(lines, lines.next(), reader);
  }
  return finished(std::move(reader), parts.front());
}

std::vector<fs::path> visible_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  if (error) throw sim::InputError(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
  std::ranges::sort(entries);
  return entries;
}

// The files events_1_ID, events_2_ID and so on. A compacted one stands for all up to its own number.
std::vector<fs::path> rolled_parts(const fs::path& folder) {
  constexpr std::string_view kPrefix = "events_";
  std::map<std::int64_t, fs::path> parts;
  std::int64_t first = 0;
  for (const fs::path& entry : visible_entries(folder)) {
    const std::string name = entry.filename().string();
    std::int64_t number = 0;
    if (!name.starts_with(kPrefix) ||
        std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number).ec != std::errc{})
      continue;
    parts[number] = entry;
    if (name.ends_with(".compact")) first = std::max(first, number);
  }
  parts.erase(parts.begin(), parts.lower_bound(first));
  if (!parts.empty() && parts.rbegin()->first - parts.begin()->first >= std::ssize(parts))
    sim::reject(sim::Place::start_of(parts.rbegin()->second),
                "a file of the rolling log before this one is missing");
  return parts | std::views::values | std::ranges::to<std::vector>();
}

std::vector<LoggedApplication> read_folder(const fs::path& folder) {
  std::vector<LoggedApplication> applications;
  if (const std::vector<fs::path> parts = rolled_parts(folder); !parts.empty()) {
    applications.push_back(read_log(parts));
    return applications;
  }
  for (const fs::path& entry : visible_entries(folder)) {
    const std::vector<fs::path> parts = fs::is_directory(entry) ? rolled_parts(entry) : std::vector{entry};
    if (!parts.empty()) applications.push_back(read_log(parts));
  }
  if (applications.empty())
    throw sim::InputError(fmt::format("{}: the folder holds no event log", folder.string()));
  std::ranges::stable_sort(applications, {}, &LoggedApplication::origin_ms);
  return applications;
}

void postpone(sim::AttemptRecord& attempt, Duration delay) {
  sim::ApplicationRecord& application = attempt.application;
  attempt.start += delay;
  application.start += delay;
  for (sim::ExecutorRecord& executor : application.executors) {
    executor.added += delay;
    if (executor.removed) *executor.removed += delay;
  }
  for (sim::SparkJobRecord& job : application.jobs) job.start += delay;
  for (sim::QueryRecord& query : application.queries) {
    query.start += delay;
    for (sim::QueryRecord::Plan& plan : query.plans) plan.at += delay;
  }
  for (sim::StageRecord& stage : application.stages) {
    stage.start += delay;
    for (sim::TaskRecord& task : stage.tasks) task.start += delay;
  }
}

// Applications of one name are the runs of one job, so a folder of logs is a history.
sim::Record record_of(std::vector<LoggedApplication> applications) {
  const std::int64_t origin_ms = applications.front().origin_ms;
  sim::Record record{.start_micros = origin_ms * 1000};
  std::map<std::string, int> runs_of_job;
  for (auto& [own_origin_ms, attempt] : applications) {
    postpone(attempt, clamped_milliseconds(own_origin_ms - origin_ms));
    const std::string name = attempt.application.name.empty() ? "application" : attempt.application.name;
    sim::RunRecord& run = record.runs.emplace_back(name, attempt.result, attempt.start, attempt.duration);
    run.id = std::ssize(record.runs);
    run.number = runs_of_job[name]++;
    run.name = name;
    run.original = {attempt.start, attempt.duration, attempt.result};
    run.ended = attempt.result != sim::Result::Running;
    if (attempt.result == sim::Result::Failed) run.blockers = {"main"};
    run.tasks.push_back({.task_key = "main", .result = attempt.result, .kind = "code"});
    run.tasks.back().attempts.push_back(std::move(attempt));
  }
  return record;
}

}  // namespace

sim::Record load_record(const fs::path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) return record_of(read_folder(path));
  LineReader lines(path);
  std::optional<std::string_view> line = lines.next();
  while (line && trim(*line).empty()) line = lines.next();
  const std::string_view start = trim(line.value_or(""));
  if (start == "{" ||
      (start.starts_with('{') && !start.starts_with(R"({"Event")") && start.contains(R"("runs":)")))
    return read_record(lines, line.value_or(""));
  EventLogReader reader;
  read_events(lines, line, reader);
  std::vector<LoggedApplication> applications;
  applications.push_back(finished(std::move(reader), path));
  return record_of(std::move(applications));
}

}  // namespace firedrill::lab
