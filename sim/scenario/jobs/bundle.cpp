#include "sim/scenario/jobs/bundle.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/scenario/jobs/substitution.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxBundleFiles = 200;

// The files of a bundle, merged. Each may include more, by patterns.
class BundleFiles {
 public:
  explicit BundleFiles(const Confinement& confinement) : confinement_(confinement) {}

  void include(const yaml::Node& pattern, bool required) {
    for (const std::filesystem::path& file : matches(pattern, required)) {
      if (!seen_.insert(std::filesystem::canonical(file)).second) continue;
      if (seen_.size() > kMaxBundleFiles)
        reject(pattern.place, fmt::format("this is over the limit of {} included files", kMaxBundleFiles));
      add(yaml::parse_file(file));
    }
  }
  [[nodiscard]] const yaml::NodePtr& root() const { return root_; }

 private:
  [[nodiscard]] std::vector<std::filesystem::path> matches(const yaml::Node& pattern, bool required) const {
    const std::string& text = pattern.text();
    const std::size_t wildcard = text.find_first_of("*?[");
    if (wildcard == std::string::npos) return {confinement_.resolve(text, pattern.place)};
    const std::string fixed = text.substr(0, text.rfind('/', wildcard) + 1);
    if (!required && !std::filesystem::is_directory(pattern.place.file->parent_path() / fixed / "."))
      return {};
    const std::filesystem::path folder = confinement_.resolve(fixed + ".", pattern.place);
    std::vector<std::filesystem::path> files = confinement_.files_below(folder, pattern.place);
    std::erase_if(files, [&](const std::filesystem::path& file) {
      return ::fnmatch(text.c_str() + fixed.size(), file.lexically_relative(folder).c_str(), FNM_PATHNAME) !=
             0;
    });
    if (required && files.empty()) reject(pattern.place, fmt::format("no file matches {}", in_quotes(text)));
    for (std::filesystem::path& file : files) file = file.lexically_normal();
    return files;
  }

  void add(const yaml::NodePtr& file) {
    if (file->is(yaml::Node::Kind::Null)) return;
    if (!file->is(yaml::Node::Kind::Map))
      file->reject_as_not("a bundle file, with a key such as 'resources'");
    root_ = root_ ? yaml::merge_bundles(root_, file) : file;
    if (const yaml::NodePtr more = yaml::find_path(file, {"include"})) {
      for (const yaml::NodePtr& pattern : more->items()) include(*pattern, false);
    }
  }

  const Confinement& confinement_;
  std::set<std::filesystem::path> seen_;
  yaml::NodePtr root_;
};

// The one that the scenario names, else the default, else the only one.
std::optional<yaml::Entry> choose_target(const yaml::NodePtr& root, const yaml::Node* wanted) {
  const yaml::NodePtr targets = yaml::find_path(root, {"targets"});
  const std::vector<yaml::Entry> entries = targets ? targets->entries() : std::vector<yaml::Entry>();
  yaml::Keys names;
  for (const yaml::Entry& entry : entries) {
    const yaml::NodePtr is_default = yaml::find_path(entry.value, {"default"});
    if (wanted != nullptr ? entry.key->scalar == wanted->text()
                          : entries.size() == 1 || (is_default && yaml::read_flag(*is_default)))
      return entry;
    names.push_back(entry.key->scalar);
  }
  if (wanted != nullptr)
    reject(wanted->place, fmt::format("the bundle has no target {}{}", in_quotes(wanted->text()),
                                      yaml::suggestion(wanted->text(), names)));
  return std::nullopt;
}

// What the target's mode and presets give a job that does not say otherwise.
yaml::NodePtr with_presets(yaml::NodePtr job, const yaml::NodePtr& root, const std::string& key,
                           std::vector<std::string>& notices) {
  const Place place = job->place;
  const yaml::NodePtr mode = yaml::find_path(root, {"mode"});
  const bool is_development = mode && mode->text() == "development";
  const auto preset = [&](std::string_view name, const std::string& in_development) {
    const yaml::NodePtr value = yaml::find_path(root, {"presets", name});
    return value || !is_development ? value : yaml::scalar_node(in_development, place);
  };
  const auto set = [&](const std::string& name, const yaml::NodePtr& value) {
    job = yaml::merge(job, yaml::map_node({{name, value}}, place));
  };
  const auto fill = [&](const std::string& name, const yaml::NodePtr& value) {
    if (value && !yaml::find_path(job, {name})) set(name, value);
  };
  fill("run_as", yaml::find_path(root, {"run_as"}));
  fill("max_concurrent_runs", preset("jobs_max_concurrent_runs", "4"));
  if (const yaml::NodePtr prefix = preset("name_prefix", fmt::format("[dev {}] ", kBundleUser))) {
    const yaml::NodePtr name = yaml::find_path(job, {"name"});
    set("name", yaml::scalar_node(prefix->text() + (name ? name->text() : key), place));
  }
  const yaml::NodePtr status = preset("trigger_pause_status", "PAUSED");
  for (const char* trigger : {"schedule", "trigger", "continuous"}) {
    if (!status || !yaml::find_path(job, {trigger}) || yaml::find_path(job, {trigger, "pause_status"}))
      continue;
    set(trigger, yaml::map_node({{"pause_status", status}}, place));
    if (status->text() == "PAUSED") {
      notices.push_back(fmt::format(
          "The bundle's target pauses the {} of {}. Choose another with 'bundle: {{target: NAME}}'.", trigger,
          key));
    }
  }
  return job;
}

}  // namespace

yaml::NodePtr read_bundle_jobs(const yaml::Fields& scenario, Confinement& confinement,
                               std::vector<std::string>& notices) {
  const yaml::Node& list = scenario.need("include");
  for (const yaml::NodePtr& pattern : list.items()) confinement.allow_folder_of(pattern->place);
  BundleFiles files(confinement);
  for (const yaml::NodePtr& pattern : list.items()) files.include(*pattern, true);

  const yaml::NodePtr nothing = yaml::map_node({}, list.place);
  const yaml::Node* choices = scenario.find("bundle");
  const yaml::Fields chosen(choices != nullptr ? *choices : *nothing, "bundle");
  yaml::NodePtr root = files.root() ? files.root() : nothing;
  const std::optional<yaml::Entry> target = choose_target(root, chosen.find("target"));
  Substitution substitution(root, target ? target->key->scalar : "default", list.place, notices);
  if (target && target->value->is(yaml::Node::Kind::Map)) {
    substitution.set_variables(yaml::find_path(target->value, {"variables"}).get());
    root = yaml::merge_bundles(root, target->value);
  }
  substitution.set_variables(chosen.find("variables"));

  const yaml::NodePtr written = yaml::find_path(root, {"resources", "jobs"});
  if (!written) reject(list.place, "these files define no job under 'resources.jobs'");
  yaml::Node jobs = *written;
  jobs.map = written->present_entries();
  for (auto& [key, job] : jobs.map)
    job = substitution.apply(with_presets(job, root, key->text(), notices), root);
  return std::make_shared<const yaml::Node>(std::move(jobs));
}

}  // namespace firedrill::sim
