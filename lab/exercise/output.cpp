#include "lab/exercise/output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/record/figures.hpp"

namespace firedrill::lab {

Output output_of(const Played& played) {
  Output output{.written = played.writes.written()};
  std::map<std::pair<std::string, std::string>, const sim::AttemptRecord*> last_attempts;
  for (const sim::RunRecord& run : played.record.runs) {
    for (const sim::JobTaskRecord& task : run.tasks) {
      for (const sim::AttemptRecord& attempt : task.attempts) {
        last_attempts[{run.job, task.task_key}] = &attempt;
        for (const sim::StageRecord& stage : attempt.application.stages) {
          output.read_input |= std::ranges::any_of(
              stage.tasks, [](const auto& each) { return each.metrics.input_records > 0; });
        }
      }
    }
  }
  for (const auto& [task, attempt] : last_attempts) {
    for (const std::string& line : split(attempt->stdout_text, '\n')) {
      if (!trim(line).empty()) output.printed.emplace_back(trim(line));
    }
  }
  return output;
}

std::optional<std::string> output_difference(const Output& expected, const Output& actual) {
  if (expected.read_input && !actual.read_input) return "it reads none of the data";
  for (const auto& [location, data] : expected.written) {
    if (!actual.written.contains(location)) return fmt::format("nothing was written to {}", location);
    const Fingerprint& found = actual.written.at(location);
    if (found.rows != data.rows)
      return fmt::format("{} has {}, not {}", location, sim::counted(found.rows, "row"),
                         sim::count_text(data.rows));
    if (found != data) return fmt::format("the columns or values in {} differ", location);
  }
  if (!expected.written.empty() || expected.printed == actual.printed) return std::nullopt;
  const auto [wanted, got] = std::ranges::mismatch(expected.printed, actual.printed);
  if (got == actual.printed.end()) return "it prints too few lines";
  return fmt::format("printed line {} differs: {}", got - actual.printed.begin() + 1, sim::in_quotes(*got));
}

}  // namespace firedrill::lab
