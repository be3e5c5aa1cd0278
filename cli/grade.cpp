#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/marks_text.hpp"
#include "cli/output.hpp"
#include "sim/scenario/drills.hpp"

namespace firedrill::cli {
namespace {

std::vector<lab::Submission> read_submissions(const std::vector<std::string>& paths,
                                              const std::filesystem::path& exercise) {
  std::vector<lab::Submission> submissions;
  for (const std::string& path : paths) {
    if (!std::filesystem::exists(path))
      throw sim::InputError(fmt::format("{}: no such file or folder", path));
    if (!std::filesystem::is_directory(path)) {
      submissions.push_back(lab::read_submission(path));
      continue;
    }
    for (const std::filesystem::path& file : sim::scenarios_below(path)) {
      if (!std::filesystem::equivalent(file, exercise)) submissions.push_back(lab::read_submission(file));
    }
  }
  return submissions;
}

}  // namespace

int grade(const GradeOptions& options) {
  if (!std::ranges::contains(kMarkFormats, options.format)) {
    throw sim::InputError(fmt::format("--format {}: use one of {}", sim::in_quotes(options.format),
                                      fmt::join(kMarkFormats, ", ")));
  }
  const std::filesystem::path file = sim::find_scenario(options.exercise);
  std::vector<lab::Submission> submissions = read_submissions(options.submissions, file);
  if (!options.student.empty()) {
    for (lab::Submission& submission : submissions) submission.student = options.student;
  }
  const bool holds_one = options.format == "gradescope" || options.format == "prairielearn";
  if (holds_one && submissions.empty())
    submissions.push_back({.problem = "No .yaml or .yml file was handed in."});
  if (holds_one ? submissions.size() > 1 : submissions.empty()) {
    throw sim::InputError(holds_one ? fmt::format("--format {} holds one submission, but there are {}",
                                                  options.format, submissions.size())
                                    : "there is no .yaml or .yml submission to grade");
  }

  const sim::Overrides overrides{
      .allowed_paths = {options.allowed_paths.begin(), options.allowed_paths.end()}};
  lab::Host one_thread = options.host;
  one_thread.threads = 1;
  lab::Examiner examiner(lab::load_exercise(file, overrides), one_thread);
  examiner.check();
  print(marks_text(options.format, examiner.exercise(),
                   lab::grade(examiner, submissions, options.host.threads)));
  return kSucceeded;
}

}  // namespace firedrill::cli
