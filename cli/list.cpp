#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lab/exercise/exercise.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {

int list() {
  std::vector<viz::TextRow> drills;
  std::vector<viz::TextRow> exercises;  // Without topics, which would give their causes away.
  std::string topic;
  for (const std::filesystem::path& file : sim::bundled_drills()) {
    const viz::TextRow row{"  " + file.stem().string(), sim::load_outline(file).title};
    if (lab::is_exercise(file)) {
      exercises.push_back(row);
      continue;
    }
    const std::string folder = file.parent_path().filename().string();
    if (std::exchange(topic, folder) != folder) drills.push_back({topic + "/"});
    drills.push_back(row);
  }
  std::ranges::sort(exercises);
  print(viz::printable(viz::table_text(drills, "ll")) + "\nRun one with: firedrill run NAME\n");
  print("\nExercises\n" + viz::printable(viz::table_text(exercises, "ll")) +
        "\nTake one with: firedrill quiz NAME\n");
  return kSucceeded;
}

}  // namespace firedrill::cli
