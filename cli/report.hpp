#pragma once

#include <filesystem>

#include "cli/commands.hpp"
#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"
#include "viz/html/page.hpp"

// How the commands show a record.
namespace firedrill::cli {

viz::Caption caption_of(const sim::Scenario& scenario, const std::string& variant);

// To standard output. With an outline, the report also suggests its variants and ways to try a fix.
void print_report(const sim::Record& record, const viz::Caption& caption, const ViewOptions& view,
                  const sim::Outline* outline = nullptr);

// Does nothing if `file` is empty.
void write_page(const std::filesystem::path& file, const sim::Record& record, const viz::Caption& caption);

}  // namespace firedrill::cli
