#include <deque>
#include <map>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/exercise/prompt.hpp"
#include "cli/exercise/wording.hpp"
#include "cli/output.hpp"
#include "engine/base/random.hpp"
#include "engine/base/text.hpp"
#include "lab/exercise/grading.hpp"
#include "sim/scenario/drills.hpp"

namespace firedrill::cli {
namespace {

namespace fs = std::filesystem;

void shuffle_paths(std::vector<fs::path>& paths, RandomStream& random) {
  for (std::size_t left = paths.size(); left > 1; --left)
    std::swap(paths[left - 1], paths[random.below(left)]);
}

// Each folder is a topic, and the topics take turns.
std::vector<fs::path> draw_paper(const QuizOptions& options, const sim::Overrides& overrides) {
  if (!options.exercise.empty() && !fs::is_directory(options.exercise)) {
    throw sim::InputError(
        "--exam draws from a folder of exercises, or from the bundled ones if none is named");
  }
  std::vector<fs::path> pool =
      options.exercise.empty() ? sim::bundled_drills() : sim::scenarios_below(options.exercise);
  std::erase_if(pool, [](const fs::path& file) {
    return !sim::yaml::find_path(sim::yaml::parse_file(file), {"exercise"});
  });
  if (std::cmp_less(pool.size(), options.exam)) {
    throw sim::InputError(fmt::format("--exam {}: there are only {} exercises", options.exam, pool.size()));
  }
  RandomStream random = RandomStream(options.seed.value_or(0)).derive(to_lower(trim(overrides.student)));
  shuffle_paths(pool, random);
  std::map<fs::path, int> drawn;
  std::multimap<int, fs::path> by_turn;
  for (const fs::path& file : pool) by_turn.emplace(drawn[file.parent_path()]++, file);
  return by_turn | std::views::values | std::views::take(options.exam) | std::ranges::to<std::vector>();
}

// One exercise, from its ticket to its explanation.
class Sitting {
 public:
  Sitting(const fs::path& file, const sim::Overrides& overrides, const QuizOptions& options)
      : options_(options), examiner_(lab::load_exercise(file, overrides), options.host) {}

  void take(const std::optional<lab::Submission>& submission) {
    const bool is_exam = options_.exam > 0;
    present();
    Prompt prompt(examiner_, !is_exam);
    for (std::size_t hint = 0; hint < std::min<std::size_t>(options_.hints, exercise().hints.size()); ++hint)
      prompt.give_hint();
    if (!submission) prompt.introduce();
    for (const lab::Question& question : exercise().questions) {
      pose(question);
      marks_.push_back(examiner_.mark(
          question, submission ? own_part(*submission).answer_to(question) : prompt.ask(question)));
      if (!is_exam) say(verdict(marks_.back()));
    }
  }

  // Only now, since one question's explanation may answer the next.
  void explain() {
    say(fmt::format("\nExplanation of {}\n{}", exercise().name(),
                    examiner_.original().scenario.outline.about));
    for (const auto& [question, mark] : std::views::zip(exercise().questions, marks_)) {
      say(fmt::format("\n{}: {}\n{}\n{}", question.id, question.ask, verdict(mark),
                      explanation_text(examiner_, question)));
    }
  }

  [[nodiscard]] const std::vector<lab::Mark>& marks() const { return marks_; }

 private:
  [[nodiscard]] const lab::Exercise& exercise() const { return examiner_.exercise(); }

  void present() {
    for (const lab::Question& question : exercise().questions)
      answer_form(examiner_, question);  // An author's error comes first.
    say(fmt::format("Ticket: {}\n{}\n\n", exercise().name(), exercise().ticket));
    print(evidence_text(examiner_, viz::output_screen()));
    if (options_.html.empty()) return;
    fs::path page = options_.html;
    if (options_.exam > 0)
      page.replace_filename(
          fmt::format("{}-{}{}", page.stem().string(), exercise().name(), page.extension().string()));
    write_file(page, evidence_page(examiner_));
    say(fmt::format("\nThe evidence is also in {}", page.string()));
  }

  void pose(const lab::Question& question) const {
    say(fmt::format("\nQuestion {} of {} ({}, {})\n{}", marks_.size() + 1, exercise().questions.size(),
                    question.id, points_text(question.points), question_text(question)));
  }

  // An exam's answers are grouped by exercise.
  [[nodiscard]] lab::Submission own_part(lab::Submission submission) const {
    if (options_.exam > 0) submission.answers = sim::yaml::find_path(submission.answers, {exercise().name()});
    return submission;
  }

  static std::string verdict(const lab::Mark& mark) {
    return fmt::format("{:.4g} of {}. {}", mark.earned, points_text(mark.points),
                       mark.reason.empty() ? "Right." : mark.reason);
  }

  const QuizOptions& options_;
  lab::Examiner examiner_;
  std::vector<lab::Mark> marks_;
};

}  // namespace

int quiz(const QuizOptions& options) {
  if (options.exercise.empty() && options.exam == 0)
    throw sim::InputError("name an exercise, or use --exam N; `firedrill list` shows the exercises");
  std::optional<lab::Submission> submission;
  if (!options.answers.empty()) submission = lab::read_submission(options.answers);
  if (submission && !submission->problem.empty()) throw sim::InputError(submission->problem);

  sim::Overrides overrides{.allowed_paths = {options.allowed_paths.begin(), options.allowed_paths.end()}};
  overrides.student = submission && options.student.empty() ? submission->student : options.student;
  if (options.exam == 0) overrides.seed = options.seed;
  std::deque<Sitting> sittings;
  for (const fs::path& file : options.exam > 0 ? draw_paper(options, overrides)
                                               : std::vector{sim::find_scenario(options.exercise)}) {
    if (options.exam > 0)
      say(fmt::format("{}Exercise {} of {}", sittings.empty() ? "" : "\n", sittings.size() + 1,
                      options.exam));
    sittings.emplace_back(file, overrides, options).take(submission);
  }
  lab::Graded total;
  for (Sitting& sitting : sittings) {
    sitting.explain();
    std::ranges::copy(sitting.marks(), std::back_inserter(total.marks));
  }
  say(fmt::format("\nScore: {:.4g} of {}", total.earned(), points_text(total.points())));
  return kSucceeded;
}

}  // namespace firedrill::cli
