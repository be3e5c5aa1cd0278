#include "cli/exercise/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "lab/exercise/fix_rules.hpp"
#include "lab/exercise/typed_answers.hpp"
#include "sim/scenario/yaml/build.hpp"
#include "viz/html/page.hpp"

namespace firedrill::cli {
namespace {

viz::Caption neutral_caption(lab::Examiner& examiner) {
  return {.title = examiner.exercise().name(), .largest_weight = examiner.original().scenario.largest_weight};
}

// Finding the blockers is the student's work.
sim::Record unmarked_record(lab::Examiner& examiner) {
  sim::Record record = examiner.original().record;
  for (sim::RunRecord& run : record.runs) run.blockers.clear();
  return record;
}

std::string variant_about(const lab::Exercise& exercise, const std::string& variant) {
  const sim::yaml::NodePtr about = sim::yaml::find_path(exercise.document, {"variants", variant, "about"});
  return about ? std::string(trim(about->text())) : "";
}

std::string fix_explanation(const lab::Exercise& exercise, const lab::FixQuestion& fix) {
  std::string text = fmt::format("One solution: {}\n", variant_about(exercise, fix.solution));
  text += viz::indented(sim::yaml::to_yaml(*lab::variant_as_fix(exercise, fix.solution)), 4);
  for (const auto& [variant, refusal] : fix.false_fixes) {
    if (const std::string about = variant_about(exercise, variant); !about.empty())
      text += fmt::format("Not accepted, {}: {}\n", variant, about);
  }
  return text;
}

}  // namespace

std::string evidence_text(lab::Examiner& examiner, const viz::Screen& screen,
                          const viz::Selection& selection) {
  return viz::report_text(unmarked_record(examiner), neutral_caption(examiner),
                          {.screen = screen, .selection = selection, .spoilers = viz::Spoilers::Hidden});
}

std::string evidence_page(lab::Examiner& examiner) {
  return viz::html_page(unmarked_record(examiner), neutral_caption(examiner), viz::Spoilers::Hidden);
}

std::string points_text(double points) {
  return fmt::format("{:.4g} point{}", points, points == 1 ? "" : "s");
}

std::string question_text(const lab::Question& question) {
  std::string text = question.ask + '\n';
  if (const auto* choices = std::get_if<lab::ChoiceQuestion>(&question.kind)) {
    for (const auto& option : choices->options) text += fmt::format("  {}) {}\n", option.id, option.text);
  } else if (const auto* fix = std::get_if<lab::FixQuestion>(&question.kind)) {
    if (!fix->may_change.empty())
      text += fmt::format("  You may change: {}\n", fmt::join(fix->may_change, ", "));
    if (!fix->may_do.empty())
      text += fmt::format("  You may do, under 'then': {}\n", fmt::join(fix->may_do, ", "));
  }
  return text;
}

std::string answer_form(lab::Examiner& examiner, const lab::Question& question) {
  if (std::holds_alternative<lab::FixQuestion>(question.kind)) return "keys to merge over the scenario";
  const lab::Key& key = examiner.key(question);
  if (std::holds_alternative<lab::ChoiceQuestion>(question.kind))
    return key.is_list ? "every choice that is right" : "one choice";
  if (!key.amount) return key.is_list ? "names, with commas between them" : "a name or a value";
  return key.unit == "bytes" ? "a size with its unit"
         : key.unit == "ms"  ? "a duration with its unit"
                             : "a number";
}

std::vector<std::vector<std::string>> changeable_programs(const lab::Exercise& exercise,
                                                          const lab::FixQuestion& fix) {
  if (std::ranges::contains(fix.may_change, "program")) return {{}};
  std::vector<std::vector<std::string>> tasks;
  const sim::yaml::NodePtr jobs = sim::yaml::find_path(exercise.document, {"jobs"});
  for (const auto& [job, definition] : jobs ? jobs->map : std::vector<sim::yaml::Entry>()) {
    for (const sim::yaml::NodePtr& task :
         definition->at("tasks") ? definition->at("tasks")->list : std::vector<sim::yaml::NodePtr>()) {
      if (!task->at("program")) continue;
      const std::string& key = task->at("task_key")->scalar;
      const std::string path = fmt::format("jobs.{}.tasks.{}.program.", job->scalar, key);
      if (std::ranges::any_of(fix.may_change,
                              [&](const std::string& allowed) { return path.starts_with(allowed + '.'); }))
        tasks.push_back({job->scalar, key});
    }
  }
  return tasks;
}

std::string explanation_text(lab::Examiner& examiner, const lab::Question& question) {
  const std::string why = viz::indented(question.why, 0);
  if (const auto* fix = std::get_if<lab::FixQuestion>(&question.kind))
    return why + fix_explanation(examiner.exercise(), *fix);
  const lab::Key& key = examiner.key(question);
  std::string text = fmt::format("Answer: {}\n", key.text);
  if (const auto* choices = std::get_if<lab::ChoiceQuestion>(&question.kind)) {
    for (const auto& option : choices->options) {
      text += fmt::format("  {}) {} {}\n", option.id,
                          key.words.contains(lab::typed_word(option.id)) ? "Yes." : "No.", option.why);
    }
  }
  return text + why;
}

}  // namespace firedrill::cli
