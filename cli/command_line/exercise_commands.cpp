#include "cli/command_line/options.hpp"
#include "cli/marks_text.hpp"

namespace firedrill::cli {
namespace {

CLI::Option* add_exercise_argument(CLI::App& command, std::string& exercise) {
  return command.add_option("exercise", exercise, "A YAML file, or an exercise's name")
      ->type_name(kExerciseValue);
}

void add_quiz(CommandLine& line) {
  auto [command, options] =
      line.add({"quiz",
                "Take an exercise, or an exam of several",
                {"firedrill quiz address-cleaner", "firedrill quiz address-cleaner --answers answers.yaml"}},
               quiz);
  add_exercise_argument(command, options.exercise)
      ->description("A YAML file or an exercise's name; with --exam, a folder");
  command.add_option("--student", options.student, "Get this student's figures")->type_name("ID");
  add_path(command, "--answers", options.answers, "Take the answers from this submission");
  add_path(command, "--html", options.html, "Write the evidence as a page too");
  CLI::Option* exam = add_integer(command, "--exam", "Draw this many exercises, of mixed topics", 1, 1000,
                                  [&](std::int64_t count) { options.exam = count; });
  add_integer(command, "--hints", "Give this many hints at the start", 0, 1000, [&](std::int64_t count) {
    options.hints = count;
  })->excludes(exam);
  add_integer(command, "--seed", "Of an exam's draw, or else of the exercise's data", 0, INT64_MAX,
              [&](std::int64_t seed) { options.seed = seed; });
  add_sandbox_options(command, options.host, options.allowed_paths);
}

void add_handout(CommandLine& line) {
  auto [command, options] = line.add({"handout",
                                      "Write an exercise out for students, Gradescope or Moodle",
                                      {"firedrill handout address-cleaner week-3 --hints",
                                       "firedrill handout address-cleaner autograder --format gradescope"}},
                                     handout);
  add_exercise_argument(command, options.exercise)->required();
  add_path(command, "folder", options.folder, "Where to write; nothing in it is replaced")
      ->type_name(kFolderValue)
      ->required();
  command.add_option("--student", options.student, "Use this student's figures")->type_name("ID");
  add_path(command, "--roster", options.roster, "For each student in this CSV file or list of ids")
      ->excludes("--student");
  add_choice(command, "--format", options.format, "The last two hold the answers",
             {"student", "gradescope", "moodle"});
  command.add_flag("--exam", options.exam, "Leave out the scenario to try fixes on");
  command.add_flag("--hints", options.hints, "Add the hints");
  add_sandbox_options(command, options.host, options.allowed_paths);
}

void add_grade(CommandLine& line) {
  auto [command, options] =
      line.add({"grade",
                "Mark submissions to an exercise",
                {"firedrill grade address-cleaner answers.yaml",
                 "firedrill grade address-cleaner submissions/ --format csv > marks.csv"}},
               grade);
  add_exercise_argument(command, options.exercise)->required();
  command.add_option("submissions", options.submissions, "YAML files, or folders of them")
      ->type_name(kFileValue)
      ->required();
  command.add_option("--format", options.format, "What to print")
      ->type_name(choices_value({kMarkFormats.begin(), kMarkFormats.end()}));
  command.add_option("--student", options.student, "Whose work it is, whatever it says itself")
      ->type_name("ID");
  add_sandbox_options(command, options.host, options.allowed_paths);
}

}  // namespace

void add_exercise_commands(CommandLine& line) {
  line.start_group("EXERCISES");
  add_quiz(line);
  add_handout(line);
  add_grade(line);
}

}  // namespace firedrill::cli
