#include "cli/exercise/student_files.hpp"

#include <fmt/format.h>

#include "cli/exercise/wording.hpp"
#include "sim/scenario/yaml/build.hpp"

namespace firedrill::cli {
namespace {

std::string commented(std::string_view text, std::string_view margin) {
  std::string comment;
  for (const std::string& line : viz::lines_of(viz::printable(text)))
    comment += fmt::format("{}# {}\n", margin, line);
  return comment;
}

std::string yaml_word(const std::string& text) {
  const bool is_plain =
      !text.empty() && text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
      text != "null";
  return viz::first_line(
      sim::yaml::to_yaml({.kind = sim::yaml::Node::Kind::Scalar, .scalar = text, .quoted = !is_plain}));
}

// The keys under which each allowed change goes.
std::string fix_outline(const lab::Exercise& exercise, const lab::FixQuestion& fix) {
  std::string outline;
  for (const std::vector<std::string>& task : changeable_programs(exercise, fix)) {
    outline += task.empty() ? "program: |\n  THE WHOLE PROGRAM\n"
                            : fmt::format(
                                  "jobs:\n  {}:\n    tasks:\n      - task_key: {}\n        program: |\n      "
                                  "    THE WHOLE PROGRAM\n",
                                  task[0], task[1]);
  }
  const auto allows = [&](std::string_view key) {
    return std::ranges::any_of(fix.may_change,
                               [&](const std::string& path) { return path.starts_with(key); });
  };
  if (outline.empty() && allows("jobs"))
    outline += "jobs: {JOB: {KEY: VALUE, tasks: [{task_key: TASK, KEY: VALUE}]}}\n";
  if (allows("cluster")) outline += "cluster: {KEY: VALUE, spark_conf: {SETTING: VALUE}}\n";
  if (!fix.may_do.empty()) outline += "then:\n  - ACTION: VALUE\n";
  return outline;
}

}  // namespace

std::string ticket_markdown(lab::Examiner& examiner, bool has_scenario, bool has_hints) {
  const lab::Exercise& exercise = examiner.exercise();
  std::string text = fmt::format(
      "# {}\n\n{}\n\nThe evidence is in `evidence.txt` and, in full, in `evidence.html`. Fill in "
      "`answers.yaml` and hand it in.\n",
      exercise.name(), exercise.ticket);
  if (has_scenario) {
    text +=
        "\nTo try a fix, edit `scenario.yaml`, or add `--program FILE`, `--conf KEY=VALUE` or `--then "
        "ACTION` to:\n\n"
        "    firedrill run scenario.yaml --no-findings\n\n"
        "Its figures are close to those of the evidence. Take your answers from the evidence.\n";
  }
  for (const lab::Question& question : exercise.questions) {
    text += fmt::format("\n## {} ({})\n", question.id, points_text(question.points));
    for (const std::string& line : viz::lines_of(question_text(question)))
      text += fmt::format("\n{}\n", line);
  }
  if (has_hints && !exercise.hints.empty())
    text += "\nIf you are stuck, `hints.html` has hints. Open one at a time.\n";
  return viz::printable(text);
}

std::string answer_template(lab::Examiner& examiner) {
  const lab::Exercise& exercise = examiner.exercise();
  std::string text = exercise.overrides.student.empty()
                         ? ""
                         : fmt::format("student: {}\n", yaml_word(exercise.overrides.student));
  text += "answers:\n";
  for (const lab::Question& question : exercise.questions) {
    text += commented(
        fmt::format("{}Answer with {}.", question_text(question), answer_form(examiner, question)), "  ");
    text += fmt::format("  {}:\n", yaml_word(question.id));
    if (const auto* fix = std::get_if<lab::FixQuestion>(&question.kind))
      text += commented(fix_outline(exercise, *fix), "    ");
  }
  return text;
}

}  // namespace firedrill::cli
