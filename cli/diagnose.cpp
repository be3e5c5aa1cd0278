#include "lab/diagnosis/diagnose.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"
#include "lab/reading/load_record.hpp"
#include "sim/record/json.hpp"

namespace firedrill::cli {

int diagnose(const DiagnoseOptions& options) {
  sim::Record record = lab::load_record(options.file);
  record.findings = lab::diagnose(record);
  const std::filesystem::path& file = options.file;
  const viz::Caption caption{.title = (file.has_filename() ? file : file.parent_path()).filename().string()};
  write_page(options.view.html, record, caption);
  if (options.json) {
    print(sim::findings_json(record));
  } else {
    print_report(record, caption, options.view);
  }
  return kSucceeded;
}

}  // namespace firedrill::cli
