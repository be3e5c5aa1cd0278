#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lab/exercise/examiner.hpp"
#include "lab/isolation.hpp"
#include "lab/play.hpp"
#include "lab/snapshot/snapshot.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/user_files.hpp"
#include "viz/junit.hpp"
#include "viz/terminal/report.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

// A bundle's files and submissions may lie beside the scenarios that use them.
bool is_other_yaml(const fs::path& file) {
  try {
    const sim::yaml::NodePtr root = sim::yaml::parse_file(file);
    return root->at("resources") || root->at("answers") || file.stem() == "databricks";
  } catch (const sim::InputError&) {
    return false;  // It is reported with the scenarios.
  }
}

std::vector<fs::path> scenarios_named(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return {sim::find_scenario(path)};
  std::vector<fs::path> files = sim::scenarios_below(path);
  std::erase_if(files, is_other_yaml);
  if (files.empty())
    throw sim::InputError(fmt::format("{}: this folder holds no .yaml or .yml scenario", path));
  return files;
}

std::string snapshot_faults(std::string_view stored, std::string_view actual) {
  const std::string changes = lab::snapshot_changes(stored, actual);
  return changes.empty() ? "" : changes + "the snapshot differs; if that is right, run again with --update\n";
}

// A failed run is often the point, so it is a fault only if nothing says what should happen.
std::string unexpected_failure(const sim::Record& record) {
  const auto failed = std::ranges::find_if(record.runs, sim::is_failure, &sim::RunRecord::result);
  if (failed == record.runs.end() || !record.expectations.empty()) return {};
  const sim::JobTaskRecord* blocker =
      failed->blockers.empty() ? nullptr : failed->find(failed->blockers.front());
  const auto error =
      blocker == nullptr || blocker->attempts.empty() ? std::nullopt : blocker->attempts.back().error;
  return "the run failed, and there is no 'expect' line or snapshot that says it should\n" +
         viz::indented(error ? error->traceback : "", 2);
}

std::string case_name(const fs::path& file, const std::string& variant) {
  return fmt::format("{}{}{}", file.string(), variant.empty() ? "" : " --variant ", variant);
}

// A scenario file and its snapshot.
struct TestedFile {
  fs::path path;
  std::vector<std::string> variants{""};
  std::map<std::string, std::string> sections;  // As stored, until --update replaces them.
  bool is_exercise = false;
  bool compares = false;
  bool is_bad = false;
};

class Tester {
 public:
  explicit Tester(const TestOptions& options) : options_(options) {}

  void add(const fs::path& path) {
    try {
      TestedFile file = read(path);
      for (const std::string& variant : file.variants) {
        if (is_chosen(path, variant)) cases_.push_back({files_.size(), variant});
      }
      files_.push_back(std::move(file));
    } catch (const sim::InputError& error) {
      if (is_chosen(path, options_.variant)) report_bad_file(path, error.what());
    }
  }

  int run() {
    if (cases_.empty() && results_.empty())
      throw sim::InputError("no scenario or variant matches; widen --filter or --variant");
    lab::run_isolated(
        cases_.size(), {.processes = options_.host.threads},
        [this](std::size_t at) { return play(cases_[at]); },
        [this](std::size_t at, const lab::Isolated& outcome) {
          TestedFile& file = files_[cases_[at].file];
          judge(file, cases_[at].variant, outcome);
          if (at + 1 == cases_.size() || cases_[at + 1].file != cases_[at].file) finish(file);
        });
    if (!options_.junit.empty()) write_file(options_.junit, viz::junit_report(results_));

    const auto bad = std::ranges::count_if(results_, &viz::TestCase::is_error);
    const auto passed = std::ranges::count(results_, "", &viz::TestCase::faults);
    const auto failed = std::ssize(results_) - passed - bad;
    print(fmt::format("{} passed, {} failed{}\n", passed, failed,
                      bad == 0 ? "" : ", " + viz::counted(bad, "bad file")));
    return bad > 0 ? kBadInput : failed > 0 ? kFailed : kSucceeded;
  }

 private:
  struct Case {
    std::size_t file;
    std::string variant;
  };

  [[nodiscard]] sim::Overrides overrides_for(const std::string& variant) const {
    return {.variant = variant,
            .allowed_paths = {options_.allowed_paths.begin(), options_.allowed_paths.end()}};
  }

  [[nodiscard]] bool is_chosen(const fs::path& file, const std::string& variant) const {
    const std::string name = case_name(file, variant);
    return (options_.variant.empty() || variant == options_.variant) &&
           (options_.filters.empty() || std::ranges::any_of(options_.filters, [&](const std::string& part) {
              return name.contains(part);
            }));
  }

  [[nodiscard]] TestedFile read(const fs::path& path) const {
    TestedFile file{.path = path};
    const sim::yaml::NodePtr document = sim::load_yaml(path, overrides_for(""));
    file.is_exercise = sim::yaml::find_path(document, {"exercise"}) != nullptr;
    for (const auto& variant : sim::load_outline(path, overrides_for("")).variants) {
      // An exercise's fixes are tested by marking them, and need not show its symptom.
      if (file.is_exercise && !sim::yaml::find_path(document, {"variants", variant.name, "expect"})) continue;
      file.variants.push_back(variant.name);
    }
    const fs::path snapshot = lab::snapshot_file_of(path);
    if (options_.update && fs::is_symlink(snapshot))
      throw sim::InputError(
          fmt::format("{}: a snapshot is not written through a link; remove it", snapshot.string()));
    const auto chosen = [&](const std::string& variant) { return is_chosen(path, variant); };
    const bool replaces_all = options_.update && std::ranges::all_of(file.variants, chosen);
    if (!replaces_all && fs::exists(snapshot))
      file.sections = lab::snapshot_sections(sim::read_user_text(snapshot));
    file.compares = !options_.update && fs::exists(snapshot);
    return file;
  }

  // Gives the snapshot's section, and the faults that need no snapshot.
  [[nodiscard]] lab::Words play(const Case& test) const {
    const TestedFile& file = files_[test.file];
    const lab::Host host = lab::share_of(options_.host, cases_.size());
    if (!file.is_exercise || !test.variant.empty())
      return words_of(test, lab::play(file.path, overrides_for(test.variant), host));
    lab::Examiner examiner(lab::load_exercise(file.path, overrides_for("")), host);
    examiner.check();
    examiner.check_false_fixes();
    return words_of(test, examiner.original());
  }

  [[nodiscard]] lab::Words words_of(const Case& test, const lab::Played& played) const {
    const TestedFile& file = files_[test.file];
    const bool is_unguarded = !file.compares && !options_.update && !file.is_exercise;
    return {lab::snapshot_section(test.variant, played.record, played.writes.written()),
            viz::failed_expectations_text(played.record) +
                (is_unguarded ? unexpected_failure(played.record) : "")};
  }

  void judge(TestedFile& file, const std::string& variant, const lab::Isolated& outcome) {
    if (outcome.end == lab::Isolated::End::Rejected) {
      if (!std::exchange(file.is_bad, true)) report_bad_file(file.path, outcome.complaint);
    } else if (outcome.end != lab::Isolated::End::Returned) {
      report(file.path, variant, outcome.complaint + '\n');
    } else {
      const std::string stored = std::exchange(file.sections[variant], outcome.words[0]);
      report(file.path, variant,
             outcome.words[1] + (file.compares ? snapshot_faults(stored, outcome.words[0]) : ""));
    }
  }

  void finish(const TestedFile& file) {
    if (file.is_bad) return;
    std::vector<std::string> kept;
    for (const std::string& variant : file.variants) {
      if (file.sections.contains(variant)) kept.push_back(file.sections.at(variant));
    }
    if (options_.update) write_file(lab::snapshot_file_of(file.path), fmt::to_string(fmt::join(kept, "\n")));
    for (const auto& [variant, section] : file.sections) {
      if (file.compares && !std::ranges::contains(file.variants, variant) && is_chosen(file.path, variant))
        report(file.path, variant,
               "only the snapshot has this variant; if that is right, run again with --update\n");
    }
  }

  void report(const fs::path& file, const std::string& variant, const std::string& faults) {
    results_.push_back({file.string(), variant.empty() ? file.stem().string() : variant, faults});
    print(viz::printable(fmt::format("{}{}\n{}", faults.empty() ? "ok    " : "FAIL  ",
                                     case_name(file, variant), viz::indented(faults, 6))));
  }

  void report_bad_file(const fs::path& file, const std::string& complaint) {
    results_.push_back({file.string(), file.stem().string(), complaint, true});
    print_error(viz::printable(viz::indented(complaint, 0)));
  }

  const TestOptions& options_;
  std::vector<TestedFile> files_;
  std::vector<Case> cases_;
  std::vector<viz::TestCase> results_;
};

}  // namespace

int test(const TestOptions& options) {
  std::vector<fs::path> files;
  for (const std::string& path : options.paths)
    std::ranges::move(scenarios_named(path), std::back_inserter(files));
  Tester tester(options);
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (seen.insert(fs::absolute(file).lexically_normal()).second) tester.add(file);
  }
  return tester.run();
}

}  // namespace firedrill::cli
