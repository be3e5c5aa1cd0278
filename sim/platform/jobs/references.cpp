#include "sim/platform/jobs/references.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/base/text.hpp"
#include "engine/sql/parser.hpp"
#include "engine/values/datetime_text.hpp"

namespace firedrill::sim {
namespace {

using Member = std::span<const std::string>;
using Filled = std::optional<std::string>;
using TaskJson = nlohmann::ordered_json;

constexpr int kMaxValueDepth = 100;

TaskJson parse_task_json(const std::string& text) {
  return TaskJson::parse(
      text,
      [](int depth, TaskJson::parse_event_t, TaskJson&) {
        if (depth > kMaxValueDepth)
          throw BadConfiguration(fmt::format("A value is nested more than {} deep.", kMaxValueDepth));
        return true;
      },
      false);
}

std::string plain_text(const TaskJson& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Filled lookup(Member member, const std::map<std::string, std::string>& members) {
  const auto found = member.size() == 1 ? members.find(member[0]) : members.end();
  return found == members.end() ? std::nullopt : Filled(found->second);
}

Filled time_member(Member member, std::int64_t micros) {
  const std::int32_t day = day_of_micros(micros);
  const CivilDate date = CivilDate::of(day);
  const std::int64_t second = floor_mod(micros, kMicrosPerDay) / kMicrosPerSecond;
  std::string datetime = timestamp_text(micros);
  std::ranges::replace(datetime, ' ', 'T');
  using std::to_string;
  return lookup(member, {{"iso_date", date_text(day)},
                         {"iso_datetime", datetime},
                         {"iso_weekday", to_string(weekday_of(day) + 1)},
                         {"is_weekday", weekday_of(day) < 5 ? "true" : "false"},
                         {"year", to_string(date.year)},
                         {"month", to_string(date.month)},
                         {"day", to_string(date.day)},
                         {"hour", to_string(second / 3600)},
                         {"minute", to_string(second / 60 % 60)},
                         {"second", to_string(second % 60)},
                         {"timestamp_ms", to_string(floor_div(micros, 1000))}});
}

Filled job_member(Member member, const References& place) {
  const RunRecord& run = place.run;
  const std::int64_t start = micros_since_1970(place.start_micros, run.start);
  if (member.size() < 2) {
    return lookup(member, {{"id", std::to_string(run.job_id)},
                           {"name", run.name},
                           {"run_id", std::to_string(run.id)},
                           {"repair_count", std::to_string(run.repairs.size())}});
  }
  const Member rest = member.subspan(1);
  if (member[0] == "parameters")
    return lookup(std::array{fmt::format("{}", fmt::join(rest, "."))}, run.parameters);
  if (member[0] == "start_time") return time_member(rest, start);
  if (member[0] != "trigger") return std::nullopt;
  if (rest[0] == "time")
    return time_member(rest.subspan(1),
                       run.trigger == "CRON" ? start - floor_mod(start, kMicrosPerMinute) : start);
  if (rest[0] == "file_arrival") return lookup(rest.subspan(1), {{"location", run.arrival_location}});
  return lookup(rest, {{"type", run.trigger == "CRON" ? "periodic" : to_lower(run.trigger)}});
}

Filled other_task_member(Member member, const RunRecord& run) {
  const JobTaskRecord* task = member.size() >= 2 ? run.find(member[0]) : nullptr;
  if (task == nullptr) return std::nullopt;
  if (member[1] == "values" && member.size() == 3) {
    return find_task_value(run, member[0], member[2]).transform(parse_task_json).transform(plain_text);
  }
  const AttemptRecord* last = task->attempts.empty() ? nullptr : &task->attempts.back();
  return lookup(member.subspan(1),
                {{"run_id", last != nullptr ? std::to_string(last->id) : ""},
                 {"execution_count", std::to_string(task->attempts.size())},
                 {"notebook_path", task->notebook_path},
                 {"result_state", to_lower(result_name(task->result))},
                 {"error_code", task->result == Result::Failed ? "RunExecutionError" : ""}});
}

Filled input_member(Member member, const std::string& input) {
  TaskJson value = parse_task_json(input);
  for (const std::string& field : member) {
    if (!value.is_object() || !value.contains(field)) return std::nullopt;
    value = TaskJson(value[field]);
  }
  return plain_text(value);
}

Filled reference_value(const ast::Path& path, const References& place) {
  const Member member = Member(path).subspan(1);
  const std::string attempt_id = place.attempt != nullptr ? std::to_string(place.attempt->id) : "";
  const int number = place.attempt != nullptr ? place.attempt->number : 0;
  if (path[0] == "job") return job_member(member, place);
  if (path[0] == "tasks") return other_task_member(member, place.run);
  if (path[0] == "input") return place.input ? input_member(member, *place.input) : std::nullopt;
  if (path[0] == "workspace")
    return lookup(member, {{"id", std::string(kWorkspaceId)}, {"url", "https://workspace.invalid"}});
  if (path[0] == "task") {
    return lookup(member, {{"name", place.task},
                           {"run_id", attempt_id},
                           {"execution_count", std::to_string(number + 1)},
                           {"notebook_path", place.notebook_path}});
  }
  // The names that older jobs use.
  return lookup(path, {{"job_id", std::to_string(place.run.job_id)},
                       {"run_id", attempt_id},
                       {"parent_run_id", std::to_string(place.run.id)},
                       {"task_key", place.task},
                       {"task_retry_count", std::to_string(number)},
                       {"start_date", *job_member(ast::Path{"start_time", "iso_date"}, place)},
                       {"start_time", *job_member(ast::Path{"start_time", "timestamp_ms"}, place)}});
}

Filled filled_reference(std::string_view inside, const References& place) {
  ast::Path path;
  try {
    path = sql::parse_column_name(trim(inside));
  } catch (const SparkError&) {
    return std::nullopt;
  }
  Filled value = reference_value(path, place);
  if (!value && path.size() > 1 &&
      std::ranges::contains(std::array{"job", "task", "tasks", "input", "workspace"}, path[0])) {
    throw BadConfiguration(fmt::format("The reference {{{{{}}}}} has no value in this run.", trim(inside)));
  }
  return value;
}

}  // namespace

std::string References::fill(std::string_view text) const {
  std::string result;
  while (true) {
    const std::size_t close = text.find("}}");
    if (close == std::string_view::npos) return result.append(text);
    const std::size_t open = text.rfind("{{", close);
    const Filled value = open == std::string_view::npos
                             ? std::nullopt
                             : filled_reference(text.substr(open + 2, close - open - 2), *this);
    result.append(text.substr(0, value ? open : close + 2)).append(value.value_or(""));
    text.remove_prefix(close + 2);
  }
}

std::optional<std::string> find_task_value(const RunRecord& run, const std::string& task,
                                           const std::string& key) {
  const JobTaskRecord* record = run.find(task);
  if (record == nullptr || record->attempts.empty()) return std::nullopt;
  if (record->loop.empty()) return lookup(std::array{key}, record->attempts.back().values);
  std::vector<std::string> values;
  for (const AttemptRecord& attempt : record->attempts) {
    if (attempt.repair != record->attempts.back().repair) continue;
    values.resize(std::max<std::size_t>(values.size(), *attempt.iteration + 1), "null");
    values[*attempt.iteration] = lookup(std::array{key}, attempt.values).value_or("null");
  }
  return fmt::format("[{}]", fmt::join(values, ","));
}

std::vector<std::string> loop_inputs(const std::string& json_array) {
  const TaskJson inputs = parse_task_json(json_array);
  if (!inputs.is_array())
    throw BadConfiguration(
        fmt::format("The inputs of a for-each task must be a JSON array, not: {}", json_array));
  std::vector<std::string> texts;
  for (const TaskJson& input : inputs) texts.push_back(input.dump());
  return texts;
}

}  // namespace firedrill::sim
