#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/exercise/moodle.hpp"
#include "cli/exercise/student_files.hpp"
#include "cli/exercise/wording.hpp"
#include "cli/output.hpp"
#include "lab/handout/named_files.hpp"
#include "lab/handout/practice.hpp"
#include "lab/handout/roster.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/escape.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSetupScript = R"(#!/usr/bin/env bash
# Builds firedrill from the archive beside this file. micromamba, mamba or conda must be on the image's PATH.
set -euo pipefail
mkdir -p /autograder/firedrill
tar -xzf /autograder/source/firedrill.tar.gz -C /autograder/firedrill
make -C /autograder/firedrill
)";

constexpr std::string_view kAutograderScript = R"(#!/usr/bin/env bash
set -euo pipefail
root=${{AUTOGRADER:-/autograder}}
export PATH=$root/firedrill/build:$PATH
firedrill grade "$root"/source/exercise/{} "$root/submission" --format gradescope > "$root/results/results.json"
)";

void require_free(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path)))
    throw sim::InputError(fmt::format("{}: this exists already; name a new or empty folder", path.string()));
}

std::string hints_page(const lab::Exercise& exercise) {
  std::string page = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Hints</title>\n";
  for (const auto& [index, hint] : std::views::enumerate(exercise.hints)) {
    page += fmt::format("<details><summary>Hint {}</summary><p>{}</p></details>\n", index + 1,
                        viz::xml_text(hint));
  }
  return page;
}

void write_student_folder(lab::Examiner& examiner, const HandoutOptions& options, const fs::path& folder) {
  bool has_scenario = false;
  if (!options.exam) {
    const auto practice = lab::write_practice_scenario(examiner, folder);
    has_scenario = practice.has_value();
    if (!has_scenario) {
      fs::remove_all(folder);
      const std::string& student = examiner.exercise().overrides.student;
      print_error(viz::printable(fmt::format("No scenario to try fixes on{}{}: {}\n",
                                             student.empty() ? "" : " for ", student, practice.error())));
    }
  }
  host::make_folders(folder);
  write_file(folder / "ticket.md", ticket_markdown(examiner, has_scenario, options.hints));
  write_file(folder / "evidence.txt", evidence_text(examiner));
  write_file(folder / "evidence.html", evidence_page(examiner));
  write_file(folder / "answers.yaml", answer_template(examiner));
  if (options.hints && !examiner.exercise().hints.empty())
    write_file(folder / "hints.html", hints_page(examiner.exercise()));
}

// The exercise goes byte for byte, as its unseen seeds follow from its text.
void write_autograder(const lab::Exercise& exercise, const fs::path& folder) {
  host::make_folders(folder / "exercise");
  fs::copy_file(exercise.file, folder / "exercise" / exercise.file.filename());
  lab::copy_named_files(exercise, sim::yaml::parse_file(exercise.file), nullptr, folder / "exercise");
  write_file(folder / "setup.sh", kSetupScript);
  write_file(folder / "run_autograder",
             fmt::format(kAutograderScript, viz::shell_word(exercise.file.filename().string())));
  for (const char* script : {"setup.sh", "run_autograder"}) {
    fs::permissions(folder / script, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
}

}  // namespace

int handout(const HandoutOptions& options) {
  const fs::path file = sim::find_scenario(options.exercise);
  const std::vector<lab::Student> students = options.roster.empty()
                                                 ? std::vector<lab::Student>{{options.student}}
                                                 : lab::read_roster(options.roster);
  const auto examiner_of = [&](const lab::Student& student) {
    sim::Overrides overrides{.allowed_paths = {options.allowed_paths.begin(), options.allowed_paths.end()}};
    overrides.student = student.id;
    return lab::Examiner(lab::load_exercise(file, overrides), options.host);
  };
  lab::Examiner first = examiner_of(students.front());
  host::StagedFolder staging(options.folder);
  const bool is_for_students = options.format == "student";
  for (const lab::Student& student : students) {
    if (is_for_students)
      require_free(options.folder / (student.folder.empty() ? "ticket.md" : student.folder));
  }
  first.check();

  if (options.format == "gradescope") {
    write_autograder(first.exercise(), staging.path());
  } else {
    std::string categories;
    for (const lab::Student& student : students) {
      lab::Examiner examiner = examiner_of(student);
      if (is_for_students) write_student_folder(examiner, options, staging.path() / student.folder);
      if (!is_for_students) categories += moodle_category(examiner);
    }
    if (!is_for_students) write_file(staging.path() / "moodle.xml", moodle_quiz(categories));
  }
  for (const fs::path& made : fs::directory_iterator(staging.path()))
    require_free(options.folder / made.filename());
  staging.publish();
  print(viz::printable(is_for_students
                           ? fmt::format("Wrote {} to {}\n", sim::counted(std::ssize(students), "handout"),
                                         options.folder.string())
                           : fmt::format("Wrote {}. It holds the answers: keep it from students.\n",
                                         options.folder.string())));
  return kSucceeded;
}

}  // namespace firedrill::cli
