#include "cli/report.hpp"

#include "cli/output.hpp"
#include "viz/terminal/report.hpp"

namespace firedrill::cli {

viz::Caption caption_of(const sim::Scenario& scenario, const std::string& variant) {
  viz::Caption caption{.title = scenario.outline.title,
                       .about = scenario.outline.about,
                       .variant = variant,
                       .largest_weight = scenario.largest_weight};
  for (const sim::VariantOutline& each : scenario.outline.variants) {
    if (each.name == variant) caption.variant_about = each.about;
  }
  return caption;
}

void print_report(const sim::Record& record, const viz::Caption& caption, const ViewOptions& view,
                  const sim::Outline* outline) {
  viz::ReportOptions options{.screen = viz::output_screen(),
                             .selection = {view.run, view.task, view.stage},
                             .command = view.command,
                             .changes = view.changes,
                             .can_rerun = outline != nullptr};
  if (outline != nullptr) {
    for (const sim::VariantOutline& variant : outline->variants) options.variants.push_back(variant.name);
  }
  print(viz::report_text(record, caption, options));
}

void write_page(const std::filesystem::path& file, const sim::Record& record, const viz::Caption& caption) {
  if (file.empty()) return;
  refuse_replacing_source(file);
  write_file(file, viz::html_page(record, caption));
}

}  // namespace firedrill::cli
