#include "lab/reading/record_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace firedrill::lab {
namespace {

sim::Result saved_result(const JsonValue& json) {
  for (int result = 0; result <= std::to_underlying(sim::Result::Running); ++result) {
    if (json.view() == sim::result_name(static_cast<sim::Result>(result)))
      return static_cast<sim::Result>(result);
  }
  json.reject("a result such as SUCCESS or FAILED");
}

sim::ProgramError saved_error(const JsonValue& json) {
  sim::ProgramError error{json["type"].text(),  json["condition"].text(), json["file"].text(),
                          json["line"].small(), json["message"].text(),   json["traceback"].text()};
  if (const JsonValue origin = json["origin"])
    error.origin =
        std::make_shared<const Origin>(origin["call"].text(), origin["file"].text(), origin["line"].small());
  return error;
}

sim::AttemptRecord saved_attempt(const JsonValue& json) {
  sim::AttemptRecord attempt{
      .id = json["id"].count(),
      .repair = json["repair"].small(),
      .result = saved_result(json["result"]),
      .start = json["start_ms"].instant(),
      .duration = json["duration_ms"].milliseconds(),
      .stdout_text = json["stdout"].text(),
      .stderr_text = json["stderr"].text(),
      .error = json["error"].maybe(saved_error),
      .application = read_application(json),
      .number = json["number"].small(),
      .iteration = json["iteration"].maybe(&JsonValue::small),
      .termination_code = json["termination_code"].text(),
      .cluster = json["cluster"].maybe(&JsonValue::small),
      .setup = json["setup_ms"].milliseconds(),
      .values = read_pairs(json["values"]),
      .child_run = json["child_run"].maybe(&JsonValue::count),
  };
  if (const JsonValue program = json["program"]) {
    using enum sim::Program::Language;
    attempt.program = std::make_shared<const sim::Program>(program["language"].view() == "sql" ? Sql : Python,
                                                           program["source"].text(), program["file"].text());
  }
  return attempt;
}

sim::JobTaskRecord saved_job_task(const JsonValue& json) {
  return {.task_key = json.required("task_key").text(),
          .result = saved_result(json["result"]),
          .attempts = json["attempts"].each(saved_attempt),
          .kind = json["kind"].text(),
          .depends_on = json["depends_on"].each(&JsonValue::text),
          .run_if = json["run_if"].text(),
          .loop = json["loop"].text(),
          .outcome = json["outcome"].maybe(&JsonValue::flag)};
}

sim::PassRecord saved_pass(const JsonValue& json) {
  return {json["start_ms"].instant(), json["duration_ms"].milliseconds(), saved_result(json["result"]),
          json["tasks"].each(&JsonValue::text)};
}

sim::RunRecord saved_run(const JsonValue& json) {
  return {.job = json.required("job").text(),
          .result = saved_result(json["result"]),
          .start = json["start_ms"].instant(),
          .duration = json["duration_ms"].milliseconds(),
          .blockers = json["blockers"].each(&JsonValue::text),
          .tasks = json["tasks"].each(saved_job_task),
          .id = json["id"].count(),
          .number = json["number"].small(),
          .name = json["name"].text(),
          .run_as = json["run_as"].text(),
          .trigger = json["trigger"].text(),
          .parent = json["parent"].maybe(&JsonValue::count),
          .parameters = read_pairs(json["parameters"]),
          .queued = json["queue_ms"].milliseconds(),
          .original = json["original"].maybe(saved_pass).value_or(sim::PassRecord{}),
          .repairs = json["repairs"].each(saved_pass),
          .ended = true};
}

sim::ClusterRecord saved_cluster(const JsonValue& json) {
  sim::ClusterRecord cluster{
      .id = json["id"].small(),
      .key = json["key"].text(),
      .run = json["run"].maybe(&JsonValue::count),
      .node_type = json["node_type"].text(),
      .driver_node_type = json["driver_node_type"].text(),
      .workers = json["workers"].small(),
      .spark_version = json["spark_version"].text(),
      .termination_code = json["termination_code"].maybe(&JsonValue::text),
      .termination_type = json["termination_type"].text(),
      .termination_message = json["termination_message"].text(),
  };
  for (const sim::ClusterKind kind : {sim::ClusterKind::Job, sim::ClusterKind::Serverless}) {
    if (json["kind"].view() == sim::kind_name(kind)) cluster.kind = kind;
  }
  for (const JsonValue& event : json["events"].items())
    cluster.events.push_back({event["at_ms"].instant(), event["type"].text(), event["message"].text()});
  for (const JsonValue& node : json["nodes"].items()) {
    const sim::Instant from = node["start_ms"].instant();
    cluster.nodes.push_back(
        {node["node_type"].text(), node["driver"].flag(), node["spot"].flag(), node["dbu_per_hour"].real(),
         node["dollars_per_hour"].real(), from,
         node["duration_ms"].maybe([&](const JsonValue& span) { return from + span.milliseconds(); })});
  }
  for (const JsonValue& script : json["init_scripts"].items()) {
    cluster.init_scripts.push_back({script["path"].text(), script["status"].text(),
                                    script["exit_code"].maybe(&JsonValue::small),
                                    script["start_ms"].instant(), script["duration_ms"].milliseconds(),
                                    script["stdout"].text(), script["stderr"].text()});
  }
  for (const JsonValue& library : json["libraries"].items()) {
    cluster.libraries.push_back({library["name"].text(), library["requested"].text(),
                                 library["version"].text(), library["scope"].text(), library["status"].text(),
                                 library["hides"].text(), library["message"].text(),
                                 library["at_ms"].instant()});
  }
  return cluster;
}

sim::NotificationRecord saved_notification(const JsonValue& json) {
  return {json["event"].text(),    json["job"].text(),         json["run"].count(),   json["task"].text(),
          json["at_ms"].instant(), json["destination"].text(), json["payload"].json()};
}

sim::Record saved_record(const JsonValue& json) {
  if (json.required("format").integer() != 1)
    json["format"].reject("1, the only format that this version reads");
  sim::Record record{
      .start_micros = json["start_micros"].integer(),
      .runs = json.required("runs").each(saved_run) | std::views::as_rvalue | std::ranges::to<std::deque>(),
      .clusters =
          json["clusters"].each(saved_cluster) | std::views::as_rvalue | std::ranges::to<std::deque>(),
      .notifications = json["notifications"].each(saved_notification),
      .notices = json["notices"].each(&JsonValue::text),
      .expectations = json["expectations"].each(
          [](const JsonValue& line) { return sim::Expectation{line["text"].text(), line["holds"].flag()}; }),
  };
  for (const sim::RunRecord& run : record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      if (run.find(task.task_key) != &task) throw JsonProblem("a run has two tasks of one key");
      if (std::ranges::any_of(task.attempts, [&](const auto& attempt) {
            return attempt.cluster >= std::ssize(record.clusters);
          }))
        throw JsonProblem("an attempt names a cluster that the record does not list");
    }
  }
  return record;
}

// The fast parser does not say where it gave up, so a slower one reads the text again.
sim::Place place_of_syntax_error(const std::string& text, sim::Place place) {
  try {
    std::ignore = nlohmann::json::parse(text, [](int depth, auto, auto&) { return depth == 0; });
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    place.line += static_cast<int>(std::ranges::count(before, '\n'));
    place.column = static_cast<int>(before.size() - before.rfind('\n'));
  } catch (const nlohmann::json::out_of_range&) {
    return place;  // A number that is too large comes with no position.
  }
  return place;
}

}  // namespace

sim::Record read_record(LineReader& lines, std::string_view first_line) {
  const sim::Place start = lines.place();
  std::string text(first_line);
  const auto limit_size = [&](std::uintmax_t bytes) {
    if (bytes > std::uintmax_t{2} << 30U) sim::reject(start, "the record is over the limit of 2 GiB");
  };
  if (std::filesystem::is_regular_file(*start.file)) limit_size(std::filesystem::file_size(*start.file));
  while (const auto line = lines.next()) limit_size(text.append("\n").append(*line).size());
  simdjson::dom::parser parser;
  simdjson::dom::element document;
  if (parser.parse(text).get(document) != simdjson::SUCCESS) {
    sim::reject(
        place_of_syntax_error(text, start),
        "the record is not valid JSON; if it was cut off, write it again with `firedrill run --json`");
  }
  try {
    return saved_record(JsonValue(document));
  } catch (const JsonProblem& problem) {
    sim::reject(start, fmt::format("{}; expected the output of `firedrill run --json`", problem.what()));
  }
}

}  // namespace firedrill::lab
