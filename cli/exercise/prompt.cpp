#include "cli/exercise/prompt.hpp"

#include <iostream>

#include <fmt/format.h>
#include <unistd.h>

#include "cli/exercise/wording.hpp"
#include "cli/output.hpp"
#include "engine/base/text.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/build.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::cli {

namespace yaml = sim::yaml;

void say(std::string_view text) {
  for (const std::string& line : viz::lines_of(viz::printable(text))) {
    // What is indented this far is code.
    print(line.empty() || line.starts_with("    ")
              ? line + '\n'
              : viz::indented(viz::wrapped(line, viz::output_screen().width), 0));
  }
}

void Prompt::introduce() const {
  say(fmt::format(
      "\nType an answer, or nothing to skip. {}`show run N`, `show task KEY` or `show stage N` looks closer.",
      gives_hints_ && !examiner_.exercise().hints.empty() ? "`hint` gives the next hint. " : ""));
}

void Prompt::give_hint() {
  const std::vector<std::string>& hints = examiner_.exercise().hints;
  if (!gives_hints_) return say("An exam has no hints.");
  if (hints_given_ == hints.size()) return say("There are no more hints.");
  ++hints_given_;
  say(fmt::format("Hint {} of {}: {}", hints_given_, hints.size(), hints[hints_given_ - 1]));
}

void Prompt::show(const std::string& request) {
  std::vector<std::string> words = split(request, ' ');
  std::erase(words, "");
  viz::Selection selection;
  for (std::size_t at = 1; at < words.size(); at += 2) {
    const std::string value = at + 1 < words.size() ? words[at + 1] : "";
    if (words[at] == "run" && yaml::parse_integer(value)) {
      selection.run = yaml::parse_integer(value);
    } else if ((words[at] == "task" || words[at] == "stage") && !value.empty()) {
      (words[at] == "task" ? selection.task : selection.stage) = value;
    } else {
      throw sim::InputError("write it as: show run 2 task load stage 4");
    }
  }
  print(evidence_text(examiner_, viz::output_screen(), selection));
}

yaml::NodePtr Prompt::read_fix(const lab::FixQuestion& fix, const std::string& typed) const {
  if (typed.starts_with('{') || typed.contains(": ")) return yaml::parse_text(typed, "the answer");
  if (typed.ends_with(".yaml") || typed.ends_with(".yml")) return yaml::parse_file(typed);
  if (!typed.ends_with(".py"))
    throw sim::InputError("name a .py or .yaml file, or type the fix's keys as YAML on one line");
  const auto tasks = changeable_programs(examiner_.exercise(), fix);
  if (tasks.size() != 1)
    throw sim::InputError(tasks.empty() ? "this fix may not change a program"
                                        : "several programs may change; say which in a .yaml file");
  const sim::Place place = sim::Place::start_of(typed);
  const yaml::NodePtr program = yaml::scalar_node(sim::read_user_text(typed), place);
  if (tasks[0].empty()) return yaml::map_node({{"program", program}}, place);
  const yaml::NodePtr task =
      yaml::map_node({{"task_key", yaml::scalar_node(tasks[0][1], place)}, {"program", program}}, place);
  const yaml::NodePtr job = yaml::map_node({{"tasks", yaml::list_node({task}, place)}}, place);
  return yaml::map_node({{"jobs", yaml::map_node({{tasks[0][0], job}}, place)}}, place);
}

yaml::NodePtr Prompt::ask(const lab::Question& question) {
  const auto* fix = std::get_if<lab::FixQuestion>(&question.kind);
  const std::string form =
      fix != nullptr ? "a .py or .yaml file, or YAML on one line" : answer_form(examiner_, question);
  while (true) {
    print(fmt::format("({}) > ", form));
    std::string line;
    const bool has_line = static_cast<bool>(std::getline(std::cin, line));
    const std::string typed(trim(line));
    if (!has_line || isatty(STDIN_FILENO) == 0)
      print(viz::printable(typed) + '\n');  // As a terminal would have.
    if (typed.empty()) return nullptr;
    try {
      if (typed == "?" || equals_ignoring_case(typed, "hint")) {
        give_hint();
      } else if (typed == "show" || typed.starts_with("show ")) {
        show(typed);
      } else {
        return fix != nullptr ? read_fix(*fix, typed)
                              : yaml::scalar_node(typed, sim::Place::start_of("the answer"));
      }
    } catch (const sim::InputError& error) {
      say(error.what());
    }
  }
}

}  // namespace firedrill::cli
