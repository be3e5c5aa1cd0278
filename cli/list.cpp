#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/scenario.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {

int list() {
  std::vector<viz::TextRow> rows;
  std::string topic;
  for (const std::filesystem::path& drill : sim::bundled_drills()) {
    const std::string folder = drill.parent_path().filename().string();
    if (std::exchange(topic, folder) != folder) rows.push_back({topic + "/"});
    rows.push_back({"  " + drill.stem().string(), sim::load_outline(drill).title});
  }
  print(viz::printable(viz::table_text(rows, "ll")) + "\nRun one with: firedrill run NAME\n");
  return kSucceeded;
}

}  // namespace firedrill::cli
