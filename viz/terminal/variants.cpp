#include "viz/terminal/variants.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viz/focus.hpp"
#include "viz/terminal/report.hpp"

namespace firedrill::viz {
namespace {

std::string variant_name(const Caption& caption) {
  return caption.variant.empty() ? "(as written)" : caption.variant;
}

// The other columns are of the last run, which says little about a job that fails now and then.
std::string failed_runs_text(const sim::Record& record) {
  const auto failed = std::ranges::count_if(record.runs, sim::is_failure, &sim::RunRecord::result);
  return fmt::format("{} of {}", failed, record.runs.size());
}

TextRow variant_row(const Exhibit& exhibit) {
  const sim::Record& record = *exhibit.record;
  const Focus focus = find_focus(record, {}, false);
  if (focus.run == nullptr) return {variant_name(exhibit.caption), "nothing ran"};
  const std::string findings =
      fmt::to_string(fmt::join(record.findings | std::views::transform(&sim::Finding::cause), ", "));
  return {variant_name(exhibit.caption), std::string(sim::result_name(focus.run->result)),
          duration_text(sim::whole_ms(focus.run->duration)),
          focus.stage == nullptr ? "" : duration_text(sim::whole_ms(focus.stage->duration)), findings};
}

}  // namespace

std::string variants_text(std::span<const Exhibit> exhibits, const Screen& screen) {
  std::vector<TextRow> rows{{"variant", "result", "duration", "slowest stage", "findings"}};
  const bool has_history =
      std::ranges::any_of(exhibits, [](const Exhibit& each) { return each.record->runs.size() > 1; });
  if (has_history) rows[0].insert(rows[0].begin() + 1, "failed runs");
  std::string abouts;
  std::string faults;
  for (const Exhibit& exhibit : exhibits) {
    rows.push_back(variant_row(exhibit));
    if (has_history) rows.back().insert(rows.back().begin() + 1, failed_runs_text(*exhibit.record));
    const std::string name = variant_name(exhibit.caption);
    if (!exhibit.caption.variant_about.empty())
      abouts += indented(fmt::format("- {}: {}", name, exhibit.caption.variant_about), 0);
    if (const std::string failed = failed_expectations_text(*exhibit.record); !failed.empty())
      faults += name + '\n' + indented(failed, 2);
  }
  Sheet sheet(screen);
  sheet.headline(exhibits.front().caption.title);
  sheet.drawing("Side by side", table_text(rows, has_history ? "lrlrrl" : "llrrl"));
  sheet.prose("What differs", abouts);
  sheet.prose("Expectations that failed", faults);
  return sheet.text();
}

}  // namespace firedrill::viz
