#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lab/play.hpp"
#include "lab/snapshot.hpp"
#include "sim/scenario/drills.hpp"
#include "sim/scenario/user_files.hpp"
#include "viz/terminal/report.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostChangedLines = 20;

std::vector<fs::path> scenarios_named(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return {sim::find_scenario(path)};
  std::vector<fs::path> files = sim::scenarios_below(path);
  if (files.empty())
    throw sim::InputError(fmt::format("{}: this folder holds no .yaml or .yml scenario", path));
  return files;
}

std::string snapshot_faults(std::string_view stored, std::string_view actual) {
  std::vector<std::string> changes = lab::snapshot_changes(stored, actual);
  if (changes.empty()) return {};
  if (changes.size() > kMostChangedLines) {
    changes.resize(kMostChangedLines);
    changes.emplace_back("...");
  }
  return fmt::format("the snapshot differs; if that is right, run again with --update\n  {}\n",
                     fmt::join(changes, "\n  "));
}

// A failed run is often the point, so it is a fault only if nothing says what should happen.
std::string unexpected_failure(const sim::Record& record) {
  if (record.runs.empty()) return {};
  const sim::RunRecord& run = record.runs.back();
  if (run.result == sim::Result::Success || !record.expectations.empty()) return {};
  const auto error =
      run.blockers.empty() ? std::nullopt : run.find(run.blockers.front())->attempts.back().error;
  return "the run failed, and there is no 'expect' line or snapshot that says it should\n" +
         viz::indented(error ? error->traceback : "", 2);
}

class Tester {
 public:
  explicit Tester(const TestOptions& options) : options_(options) {}

  void test(const fs::path& file) {
    try {
      test_variants(file);
    } catch (const sim::InputError& error) {
      print_error(viz::printable(viz::indented(error.what(), 0)));
      ++bad_files_;
    }
  }

  [[nodiscard]] int finish() const {
    const std::string bad = bad_files_ == 0 ? "" : ", " + viz::counted(bad_files_, "bad file");
    print(fmt::format("{} passed, {} failed{}\n", passed_, failed_, bad));
    return bad_files_ > 0 ? kBadInput : failed_ > 0 ? kFailed : kSucceeded;
  }

 private:
  void test_variants(const fs::path& file) {
    sim::Overrides overrides{.allowed_paths = {options_.allowed_paths.begin(), options_.allowed_paths.end()}};
    std::vector<std::string> variants{""};
    for (const auto& variant : sim::load_outline(file, overrides).variants) variants.push_back(variant.name);

    const fs::path snapshot = lab::snapshot_file_of(file);
    if (options_.update && fs::is_symlink(snapshot)) {
      throw sim::InputError(
          fmt::format("{}: a snapshot is not written through a link; remove it", snapshot.string()));
    }
    const bool compares = !options_.update && fs::exists(snapshot);
    auto stored = lab::snapshot_sections(compares ? sim::read_user_text(snapshot) : "");

    std::vector<std::string> sections;
    for (const std::string& variant : variants) {
      overrides.variant = variant;
      const sim::Record record = lab::play(file, overrides, options_.host).record;
      sections.push_back(lab::snapshot_section(variant, record));
      std::string faults = viz::failed_expectations_text(record);
      if (compares) faults += snapshot_faults(stored[variant], sections.back());
      if (!compares && !options_.update) faults += unexpected_failure(record);
      stored.erase(variant);
      report(file, variant, faults);
    }
    for (const auto& [variant, section] : stored) report(file, variant, snapshot_faults(section, ""));
    if (options_.update) write_file(snapshot, fmt::format("{}", fmt::join(sections, "\n")));
  }

  void report(const fs::path& file, const std::string& variant, const std::string& faults) {
    ++(faults.empty() ? passed_ : failed_);
    print(
        viz::printable(fmt::format("{}{}{}{}\n{}", faults.empty() ? "ok    " : "FAIL  ", file.string(),
                                   variant.empty() ? "" : " --variant ", variant, viz::indented(faults, 6))));
  }

  const TestOptions& options_;
  int passed_ = 0;
  int failed_ = 0;
  int bad_files_ = 0;
};

}  // namespace

int test(const TestOptions& options) {
  std::vector<fs::path> files;
  for (const std::string& path : options.paths)
    std::ranges::move(scenarios_named(path), std::back_inserter(files));
  Tester tester(options);
  for (const fs::path& file : files) tester.test(file);
  return tester.finish();
}

}  // namespace firedrill::cli
