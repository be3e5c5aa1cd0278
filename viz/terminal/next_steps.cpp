#include "viz/terminal/next_steps.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace firedrill::viz {
namespace {

std::string closer_look(const sim::Record& record, const Focus& focus, const Selection& selection) {
  if (focus.task == nullptr || !selection.stage.empty()) return {};
  const bool has_many_tasks = focus.run->tasks.size() > 1;
  const std::string options = (record.runs.size() > 1 ? fmt::format(" --run {}", focus.run_number) : "") +
                              (has_many_tasks ? " --task " + shell_word(focus.task->task_key) : "");
  if (focus.stage != nullptr) return options + " --stage " + stage_label(*focus.stage);
  return has_many_tasks && selection.task.empty() ? options : "";
}

}  // namespace

std::string next_steps_text(const sim::Record& record, const Focus& focus, const Caption& caption,
                            const ReportOptions& options) {
  if (options.command.empty()) return {};
  const std::string same = options.command +
                           (caption.variant.empty() ? "" : " --variant " + shell_word(caption.variant)) +
                           options.changes;
  const std::string closer = closer_look(record, focus, options.selection);
  std::string text = closer.empty() ? "" : same + closer + '\n';
  text += same + " --html report.html\n";
  if (!options.can_rerun) return text;

  for (const std::string& name : options.variants) {
    if (name != caption.variant) text += fmt::format("{} --variant {}\n", options.command, shell_word(name));
  }
  if (focus.attempt != nullptr && focus.attempt->program && !options.changes.contains(" --program ")) {
    const std::string task = focus.run->tasks.size() > 1 ? focus.task->task_key + "=" : "";
    text += fmt::format("{} --program {}\n", same, shell_word(task + "my_fix.py"));
  }
  // A repair is of a job's latest run, and is worth it only where there are other tasks to keep.
  const sim::RunRecord* run = focus.run;
  const auto is_later = [&](const sim::RunRecord& other) {
    return other.job == run->job && other.id > run->id;
  };
  if (run != nullptr && run->tasks.size() > 1 && went_wrong(run->result) &&
      std::ranges::none_of(record.runs, is_later))
    text += fmt::format("{} --then {}\n", same, shell_word("repair: " + run->job));
  return text;
}

}  // namespace firedrill::viz
