#include "viz/terminal/variants.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "viz/focus.hpp"
#include "viz/terminal/report.hpp"

namespace firedrill::viz {
namespace {

std::string variant_name(const Caption& caption) {
  return caption.variant.empty() ? "(as written)" : caption.variant;
}

TextRow variant_row(const Exhibit& exhibit) {
  const sim::Record& record = *exhibit.record;
  const Focus focus = find_focus(record, {}, false);
  if (focus.run == nullptr) return {variant_name(exhibit.caption), "nothing ran"};
  std::string findings;
  for (const sim::Finding& finding : record.findings)
    findings += (findings.empty() ? "" : ", ") + finding.cause;
  return {variant_name(exhibit.caption), std::string(sim::result_name(focus.run->result)),
          duration_text(sim::whole_ms(focus.run->duration)),
          focus.stage == nullptr ? "" : duration_text(sim::whole_ms(focus.stage->duration)), findings};
}

}  // namespace

std::string variants_text(std::span<const Exhibit> exhibits, const Screen& screen) {
  std::vector<TextRow> rows{{"variant", "result", "duration", "slowest stage", "findings"}};
  std::string abouts;
  std::string faults;
  for (const Exhibit& exhibit : exhibits) {
    rows.push_back(variant_row(exhibit));
    const std::string name = variant_name(exhibit.caption);
    if (!exhibit.caption.variant_about.empty())
      abouts += indented(fmt::format("- {}: {}", name, exhibit.caption.variant_about), 0);
    if (const std::string failed = failed_expectations_text(*exhibit.record); !failed.empty())
      faults += name + '\n' + indented(failed, 2);
  }
  Sheet sheet(screen);
  sheet.headline(exhibits.front().caption.title);
  sheet.drawing("Side by side", table_text(rows, "llrrl"));
  sheet.prose("What differs", abouts);
  sheet.prose("Expectations that failed", faults);
  return sheet.text();
}

}  // namespace firedrill::viz
