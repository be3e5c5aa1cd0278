#include "lab/handout/practice.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/host/output.hpp"
#include "engine/io/store/memory_file_system.hpp"
#include "engine/io/store/paths.hpp"
#include "lab/handout/folded_events.hpp"
#include "lab/handout/named_files.hpp"
#include "lab/stored_data.hpp"
#include "sim/scenario/data/tables.hpp"
#include "sim/scenario/yaml/build.hpp"

namespace firedrill::lab {
namespace {

namespace fs = std::filesystem;
using sim::yaml::NodePtr;

// Generated files end to end. As one file, a sample keeps the order of its rows, and so each row its file.
class JoinedFiles final : public ColumnarFile {
 public:
  void append(const std::shared_ptr<const ColumnarFile>& file) {
    footer_.schema = file->footer().schema;
    for (std::size_t group = 0; group < file->footer().row_groups.size(); ++group) {
      footer_.row_groups.push_back(file->footer().row_groups[group]);
      groups_.emplace_back(file, group);
    }
  }
  [[nodiscard]] const Footer& footer() const override { return footer_; }
  [[nodiscard]] StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const override {
    return groups_[row_group].first->read(groups_[row_group].second, fields);
  }

 private:
  Footer footer_;
  std::vector<std::pair<std::shared_ptr<const ColumnarFile>, std::size_t>> groups_;
};

// Writes one entry of `data` below the folder, and gives the entry that reads it back.
NodePtr write_entry(const FileSystem& store, const std::string& location, const NodePtr& entry,
                    const fs::path& folder) {
  const std::shared_ptr<FileSystem> chosen = memory_file_system();
  const auto joined = std::make_shared<JoinedFiles>();
  std::int64_t files = 0;
  bool is_generated = true;
  bool is_flat = true;
  for (const FileStatus& file : stored_files(store)) {
    if ((file.path != location && !file.path.starts_with(location + '/')) ||
        file.path.contains("/_delta_log/"))
      continue;
    const FileContent content = store.open(file.path).value();
    if (content.columnar) joined->append(content.columnar);
    is_generated &= content.columnar != nullptr;
    is_flat &= parent_path(file.path) == location;
    chosen->put(file.path, content);
    ++files;
  }
  const bool is_sample = is_generated && files > 0;
  if (is_sample && is_flat) {
    chosen->remove(location);
    chosen->put(child_path(location, "sample.parquet"), {.columnar = joined});
  }
  write_data(*chosen, folder / "data");

  const auto text = [&](const auto& value) {
    return sim::yaml::scalar_node(fmt::to_string(value), entry->place);
  };
  std::vector<std::pair<std::string, NodePtr>> keys{
      {"from", text(("data" / host_path_of(location)).string())}};
  if (is_sample) {
    keys.emplace_back("rows", text(std::ranges::fold_left(joined->footer().row_groups |
                                                              std::views::transform(&Footer::RowGroup::rows),
                                                          std::int64_t{0}, std::plus())));
    keys.emplace_back("files", text(files));
  } else if (entry->at("from") && entry->at("rows")) {
    keys.emplace_back("rows", entry->at("rows"));
  }
  return sim::yaml::map_node(keys, entry->place);
}

// As the last run found it. What a program itself wrote to is taken from before any run.
NodePtr write_all_data(Examiner& examiner, const sim::yaml::Node& data, const fs::path& folder) {
  const Played& played = examiner.original();
  const std::map<std::string, Fingerprint> written = played.writes.written();
  std::optional<sim::Scenario> opening;
  std::vector<std::pair<std::string, NodePtr>> entries;
  for (const auto& [key, entry] : data.present_entries()) {
    const FileSystem* store = played.scenario.simulation.files.get();
    const std::string location = sim::data_location(*store, *key);
    if (written.contains(location)) {
      if (!opening)
        apply_opening_faults(
            opening.emplace(sim::load_scenario(examiner.exercise().file, examiner.exercise().overrides))
                .simulation);
      store = opening->simulation.files.get();
    }
    entries.emplace_back(key->scalar, write_entry(*store, location, entry, folder));
  }
  return sim::yaml::map_node(entries, data.place);
}

// How the last run ends, and the first thing that is found in it.
std::string symptom_of(const sim::Record& record) {
  const auto last =
      std::ranges::find_last_if(record.runs, [](const sim::RunRecord& run) { return !run.parent; });
  if (last.empty()) return "no run";
  std::vector<std::string> parts{std::string(sim::result_name(last.front().result))};
  for (const sim::JobTaskRecord& task : last.front().tasks) {
    if (task.attempts.empty() || !task.attempts.back().error) continue;
    parts.push_back(fmt::format("{} in {} at line {}", task.attempts.back().error->type, task.task_key,
                                task.attempts.back().error->line));
  }
  const auto finding = std::ranges::find_if(record.findings, [&](const sim::Finding& each) {
    return each.place.run == last.begin() - record.runs.begin() && !each.cause.ends_with("_slowdown") &&
           each.cause != "unstable";
  });
  if (finding != record.findings.end() && parts.size() == 1) parts.push_back(finding->cause);
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::expected<void, std::string> write_practice_scenario(Examiner& examiner, const fs::path& folder) {
  const Exercise& exercise = examiner.exercise();
  const auto folded = fold_events(exercise.document, examiner.original());
  if (!folded) return std::unexpected(folded.error());
  NodePtr scenario = sim::yaml::without_keys(*folded, {"title", "about", "extends", "exercise", "variants",
                                                       "expect", "invariants", "explore", "data"});
  host::make_folders(folder);
  try {
    copy_named_files(exercise, scenario, exercise.document->at("variants"), folder);
    if (const NodePtr data = sim::yaml::find_path(exercise.document, {"data"})) {
      scenario = sim::yaml::with_value(scenario, "data", write_all_data(examiner, *data, folder));
    }
    host::write_file(folder / kPracticeFile, sim::yaml::to_yaml(*scenario));

    const std::string wanted = symptom_of(examiner.original().record);
    const std::string shown = symptom_of(play(folder / kPracticeFile, {}, examiner.host()).record);
    if (shown == wanted) return {};
    return std::unexpected(
        fmt::format("with its data written out it shows ({}), and not ({})", shown, wanted));
  } catch (const sim::InputError& error) {
    return std::unexpected(error.what());
  }
}

}  // namespace firedrill::lab
