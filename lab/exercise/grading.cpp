#include "lab/exercise/grading.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <sys/resource.h>

#include "engine/base/text.hpp"
#include "lab/isolation.hpp"

namespace firedrill::lab {
namespace {

constexpr rlim_t kCpuSeconds = 20;
constexpr std::chrono::seconds kWallTime{300};  // For a program that blocks, and so uses no CPU.
constexpr rlim_t kMemoryBytes = rlim_t{4} << 30U;

// Answers are marked apart from each fix, so that they keep their points whatever a fix does.
struct Piece {
  std::size_t submission = 0;
  std::vector<std::size_t> questions;
};

// In a process of its own. For each question, the points earned and the reason.
Words mark_piece(Examiner& common, const Submission& submission, const Piece& piece) {
  for (const auto& [resource, limit] :
       {std::pair{RLIMIT_CPU, kCpuSeconds}, {RLIMIT_DATA, kMemoryBytes}, {RLIMIT_CORE, 0}}) {
    // The soft limit of CPU time is a signal, which leaves a moment to clean up.
    const rlimit both{limit, resource == RLIMIT_CPU ? limit + 1 : limit};
    setrlimit(resource, &both);
  }
  std::optional<Examiner> own;
  if (common.exercise().varies) {
    sim::Overrides overrides = common.exercise().overrides;
    overrides.student = submission.student;
    own.emplace(load_exercise(common.exercise().file, overrides), common.host());
  }
  Examiner& examiner = own ? *own : common;
  Words words;
  for (const std::size_t index : piece.questions) {
    const Question& question = examiner.exercise().questions[index];
    const Mark mark = examiner.mark(question, submission.answer_to(question));
    words.insert(words.end(), {fmt::format("{}", mark.earned), mark.reason});
  }
  return words;
}

void take_marks(const Piece& piece, const Isolated& result, Graded& graded) {
  for (std::size_t at = 0; at < piece.questions.size(); ++at) {
    Mark& mark = graded.marks[piece.questions[at]];
    if (result.end == Isolated::End::Returned) {
      mark.earned = std::stod(result.words[2 * at]);
      mark.reason = result.words[2 * at + 1];
    } else if (result.end == Isolated::End::Rejected) {
      mark.reason = result.complaint;
    } else {
      mark.reason = fmt::format("The run was stopped. Its limits are {} s of CPU and {} GiB of memory.",
                                kCpuSeconds, kMemoryBytes >> 30U);
    }
  }
}

std::string obstacle(const Exercise& exercise, const Submission& submission) {
  if (!submission.problem.empty()) return submission.problem;
  const bool needs_id = exercise.varies && submission.student.empty() && submission.answers;
  return needs_id ? "The submission needs 'student: ID', since each student has other figures." : "";
}

}  // namespace

sim::yaml::NodePtr Submission::answer_to(const Question& question) const {
  if (!answers) return nullptr;
  const auto found = std::ranges::find_if(answers->map, [&](const auto& entry) {
    return equals_ignoring_case(trim(entry.key->scalar), question.id);
  });
  return found == answers->map.end() ? nullptr : found->value;
}

Submission read_submission(const std::filesystem::path& file) {
  Submission submission{.file = file};
  try {
    const sim::yaml::NodePtr root = sim::yaml::parse_file(file);
    if (root->is(sim::yaml::Node::Kind::Null)) return submission;
    for (const auto& [key, value] : root->present_entries()) {
      if (equals_ignoring_case(key->scalar, "student")) submission.student = trim(value->text());
      if (equals_ignoring_case(key->scalar, "answers")) submission.answers = value;
    }
    const auto is_answers = [](const auto& entry) {
      return equals_ignoring_case(entry.key->scalar, "answers");
    };
    if (std::ranges::none_of(root->map, is_answers))
      sim::reject(root->place, "a submission has its answers under 'answers:'");
    if (submission.answers) std::ignore = submission.answers->entries();
  } catch (const sim::InputError& error) {
    submission.answers = nullptr;
    submission.problem = error.what();
  }
  return submission;
}

double Graded::earned() const {
  return std::accumulate(marks.begin(), marks.end(), 0.0,
                         [](double sum, const Mark& mark) { return sum + mark.earned; });
}

double Graded::points() const {
  return std::accumulate(marks.begin(), marks.end(), 0.0,
                         [](double sum, const Mark& mark) { return sum + mark.points; });
}

std::vector<Graded> grade(Examiner& examiner, std::span<const Submission> submissions, int processes) {
  const std::vector<Question>& questions = examiner.exercise().questions;
  std::vector<Graded> results;
  std::vector<Piece> pieces;
  for (const Submission& submission : submissions) {
    const std::string problem = obstacle(examiner.exercise(), submission);
    Piece answers{.submission = results.size()};
    Graded& graded = results.emplace_back(
        submission.student.empty() ? submission.file.stem().string() : submission.student, submission.file);
    for (std::size_t index = 0; index < questions.size(); ++index) {
      graded.marks.push_back({questions[index].id, questions[index].points, 0, problem});
      if (!problem.empty()) continue;
      if (std::holds_alternative<FixQuestion>(questions[index].kind)) {
        pieces.push_back({answers.submission, {index}});
      } else {
        answers.questions.push_back(index);
      }
    }
    if (!answers.questions.empty()) pieces.push_back(std::move(answers));
  }
  run_isolated(
      pieces.size(), {.processes = processes, .time = kWallTime},
      [&](std::size_t at) { return mark_piece(examiner, submissions[pieces[at].submission], pieces[at]); },
      [&](std::size_t at, const Isolated& result) {
        take_marks(pieces[at], result, results[pieces[at].submission]);
      });
  return results;
}

}  // namespace firedrill::lab
