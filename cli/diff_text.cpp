#include "cli/diff_text.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "sim/record/json_writer.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

constexpr std::size_t kMostStagesShown = 20;
constexpr std::size_t kMostPlanChanges = 30;

std::vector<lab::Figure> run_figures(const sim::RunRecord& before, const sim::RunRecord& after) {
  std::vector<lab::Figure> figures{{"duration_ms", sim::Metric::Unit::Milliseconds,
                                    sim::whole_ms(before.duration), sim::whole_ms(after.duration)}};
  for (const std::string name : {"input_bytes", "shuffle_write_bytes", "spill_disk_bytes", "output_bytes"})
    figures.push_back(
        {name, sim::Metric::Unit::Size, lab::run_total(before, name), lab::run_total(after, name)});
  return figures;
}

std::string change_text(double before, double after) {
  if (before == after || before == 0 || after == 0) return "";
  if (after >= 2 * before) return fmt::format("x{:.1f}", after / before);
  const double percent = 100 * (after - before) / before;
  return std::abs(percent) < 0.05 ? "about equal" : fmt::format("{:+.1f}%", percent);
}

viz::TextRow figure_row(const lab::Figure& figure, std::string_view indent) {
  std::string name = figure.name;
  if (const std::size_t unit = name.find("_ms"); unit != std::string::npos) name.erase(unit, 3);
  return {std::string(indent) + name, viz::metric_text(figure.before, figure.unit),
          viz::metric_text(figure.after, figure.unit),
          change_text(static_cast<double>(figure.before), static_cast<double>(figure.after))};
}

std::string figures_text(const std::vector<lab::Figure>& figures, std::string_view indent) {
  std::vector<viz::TextRow> rows;
  rows.reserve(figures.size());
  for (const lab::Figure& figure : figures) rows.push_back(figure_row(figure, indent));
  return rows.empty() ? "" : viz::table_text(rows, "lrrr");
}

std::string changed_lines_text(std::string_view heading, const std::vector<std::string>& changes) {
  if (changes.empty()) return {};
  std::string text = fmt::format("  {}\n", heading);
  for (const std::string& line : changes | std::views::take(kMostPlanChanges))
    text += fmt::format("    {}\n", viz::clipped(line, 2 * viz::kPageWidth));
  return changes.size() > kMostPlanChanges
             ? text + fmt::format("    and {} more lines\n", changes.size() - kMostPlanChanges)
             : text;
}

std::int64_t time_moved(const lab::StageDiff& stage) {
  const auto elapsed = std::ranges::find(stage.figures, "elapsed_ms", &lab::Figure::name);
  return elapsed == stage.figures.end() ? 0 : std::abs(elapsed->after - elapsed->before);
}

std::string task_diff_text(const lab::TaskDiff& task) {
  const auto or_absent = [](const std::string& result) { return result.empty() ? "absent" : result; };
  std::string text =
      fmt::format("\nTask {}: {}{}{}\n", task.key, or_absent(task.result_before),
                  task.result_before == task.result_after ? "" : " -> " + or_absent(task.result_after),
                  task.output_differs ? ", and its output differs" : "");
  text += figures_text(task.figures, "  ") + changed_lines_text("Settings", task.settings) +
          changed_lines_text("Plan", task.plan);

  std::vector<lab::StageDiff> moved = task.stages;
  const std::size_t same =
      std::erase_if(moved, [](const lab::StageDiff& stage) { return stage.figures.empty(); });
  std::ranges::stable_sort(moved, std::greater{}, time_moved);
  for (const lab::StageDiff& stage : moved | std::views::take(kMostStagesShown)) {
    const std::string ids =
        stage.before && stage.after
            ? fmt::format("{} -> {}", *stage.before, *stage.after)
            : fmt::format("{}, only in {}", stage.before.value_or(stage.after.value_or(0)),
                          stage.before ? 'A' : 'B');
    text += fmt::format("  Stage {} ({})\n{}", ids, viz::first_line(stage.name),
                        figures_text(stage.figures, "    "));
  }
  if (moved.size() > kMostStagesShown)
    text += fmt::format("  {} more moved less; --json has them all\n", moved.size() - kMostStagesShown);
  return same == 0 ? text
                   : text + fmt::format("  No change in {}\n",
                                        viz::counted(static_cast<std::int64_t>(same), "stage"));
}

void write_figure(sim::JsonWriter& json, const lab::Figure& figure) {
  json.field("name", figure.name).field("before", figure.before).field("after", figure.after);
}

}  // namespace

std::string diff_text(const DiffSide& before, const DiffSide& after,
                      const std::vector<lab::TaskDiff>& tasks) {
  std::vector<viz::TextRow> rows{{"", "A", "B", ""},
                                 {"result", std::string(sim::result_name(before.run().result)),
                                  std::string(sim::result_name(after.run().result)), ""}};
  for (const lab::Figure& figure : run_figures(before.run(), after.run()))
    rows.push_back(figure_row(figure, ""));
  const auto cost_cell = [](std::optional<double> dollars) {
    return dollars ? fmt::format("${:.2f}", *dollars) : "unknown";
  };
  rows.push_back({"cost", cost_cell(before.dollars()), cost_cell(after.dollars()),
                  change_text(before.dollars().value_or(0), after.dollars().value_or(0))});

  std::string text =
      fmt::format("A: {}\nB: {}\n\n{}", before.label, after.label, viz::table_text(rows, "lrrr"));
  for (const lab::TaskDiff& task : tasks) {
    if (task.differs()) text += task_diff_text(task);
  }
  return std::ranges::any_of(tasks, &lab::TaskDiff::differs) ? text
                                                             : text + "\nNo task, plan or stage differs.\n";
}

std::string diff_json(const DiffSide& before, const DiffSide& after,
                      const std::vector<lab::TaskDiff>& tasks) {
  sim::JsonWriter json;
  for (const auto& [key, side] : {std::pair{"before", &before}, std::pair{"after", &after}}) {
    json.object(key, [&] {
      const std::optional<double> dollars = side->dollars();
      json.field("run", side->index + 1)
          .field("job", side->run().job)
          .field("result", sim::result_name(side->run().result));
      json.raw("cost", dollars ? fmt::format("{:.4f}", *dollars) : "null");
    });
  }
  json.objects("figures", run_figures(before.run(), after.run()), write_figure);
  json.objects("tasks", tasks, [](sim::JsonWriter& out, const lab::TaskDiff& task) {
    out.field("task_key", task.key)
        .field("result_before", task.result_before)
        .field("result_after", task.result_after);
    out.field("output_differs", task.output_differs).objects("figures", task.figures, write_figure);
    out.field("settings", task.settings).field("plan", task.plan);
    out.objects("stages", task.stages, [](sim::JsonWriter& inner, const lab::StageDiff& stage) {
      inner.field("before", stage.before)
          .field("after", stage.after)
          .field("name", stage.name)
          .objects("figures", stage.figures, write_figure);
    });
  });
  return fmt::format("{{{}}}\n", json.text());
}

}  // namespace firedrill::cli
