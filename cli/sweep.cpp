#include "lab/compare/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/regression_commands.hpp"
#include "sim/record/json_writer.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/bar_chart.hpp"
#include "viz/escape.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

struct SweepResults {
  std::vector<std::string> keys;
  std::vector<lab::SweepPoint> points;
};

viz::TextRow with_cells(viz::TextRow row, const viz::TextRow& more) {
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

std::string listed(const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, ", ")); }

std::string sweep_table(const SweepResults& results) {
  std::vector<viz::TextRow> rows{
      with_cells(results.keys, {"result", "duration", "cost", "shuffle", "spill", "findings"})};
  for (const lab::SweepPoint& point : results.points) {
    rows.push_back(with_cells(
        point.values,
        {point.result, viz::duration_text(point.duration_ms), fmt::format("${:.2f}", point.dollars),
         viz::size_text(point.shuffle_bytes), viz::size_text(point.spill_bytes), listed(point.findings)}));
  }
  return viz::printable(viz::table_text(rows, std::string(results.keys.size(), 'l') + "lrrrrl"));
}

std::string sweep_csv(const SweepResults& results) {
  std::string text =
      viz::csv_row(with_cells(results.keys, {"result", "duration_ms", "cost", "shuffle_write_bytes",
                                             "spill_disk_bytes", "findings"}));
  for (const lab::SweepPoint& point : results.points) {
    text += viz::csv_row(with_cells(
        point.values,
        {point.result, std::to_string(point.duration_ms), fmt::format("{:.4f}", point.dollars),
         std::to_string(point.shuffle_bytes), std::to_string(point.spill_bytes), listed(point.findings)}));
  }
  return text;
}

std::string sweep_json(const SweepResults& results) {
  sim::JsonWriter json;
  json.field("keys", results.keys)
      .objects("points", results.points, [](sim::JsonWriter& out, const lab::SweepPoint& point) {
        out.field("values", point.values)
            .field("result", point.result)
            .field("duration_ms", point.duration_ms);
        out.raw("cost", fmt::format("{:.4f}", point.dollars))
            .field("shuffle_write_bytes", point.shuffle_bytes);
        out.field("spill_disk_bytes", point.spill_bytes).field("findings", point.findings);
      });
  return fmt::format("{{{}}}\n", json.text());
}

std::string sweep_plot(const SweepResults& results, const std::string& title) {
  viz::BarChart chart{title, listed(results.keys), {"duration", "cost"}};
  for (const lab::SweepPoint& point : results.points) {
    const bool failed = point.result != "SUCCESS";
    chart.rows.push_back({listed(point.values),
                          {{static_cast<double>(point.duration_ms), viz::duration_text(point.duration_ms)},
                           {point.dollars, fmt::format("${:.2f}", point.dollars)}},
                          listed(failed ? with_cells({point.result}, point.findings) : point.findings),
                          failed});
  }
  return viz::bar_chart_svg(chart);
}

}  // namespace

int sweep(const SweepOptions& options) {
  const std::vector<lab::Axis> axes(std::from_range, options.vary | std::views::transform(lab::read_axis));
  const ScenarioOptions& scenario = options.scenario;
  const SweepResults results{
      {std::from_range, axes | std::views::transform(&lab::Axis::key)},
      lab::sweep(sim::find_scenario(scenario.name), scenario.overrides(), axes, scenario.host)};
  if (!options.plot.empty()) write_file(options.plot, sweep_plot(results, scenario.name));
  print(options.format == "csv"    ? sweep_csv(results)
        : options.format == "json" ? sweep_json(results)
                                   : sweep_table(results));
  return kSucceeded;
}

}  // namespace firedrill::cli
