#include "cli/command_line/completion.hpp"

#include <fmt/format.h>

#include "cli/command_line/options.hpp"
#include "engine/base/text.hpp"
#include "lab/exercise/exercise.hpp"
#include "sim/scenario/drills.hpp"
#include "viz/terminal/text.hpp"

namespace firedrill::cli {
namespace {

// What the words before the cursor have settled.
struct Typed {
  const CLI::App* command = nullptr;
  std::size_t arguments = 0;
  std::string scenario;                  // The last argument that names one.
  const CLI::Option* awaited = nullptr;  // The option whose value comes next.
  bool past_options = false;
};

const CLI::Option* option_with_value(const CLI::App& command, const std::string& name) {
  const CLI::Option* option = command.get_option_no_throw(name);
  return option != nullptr && option->get_expected_min() > 0 ? option : nullptr;
}

const CLI::Option* next_positional(const Typed& typed) {
  std::size_t taken = 0;
  for (const CLI::Option* option : typed.command->get_options()) {
    if (!option->get_positional()) continue;
    if (taken++ == typed.arguments || option->get_expected_max() > 1) return option;
  }
  return nullptr;
}

Typed read_typed(const CLI::App& command, std::span<const std::string> words) {
  Typed typed{.command = &command};
  for (const std::string& word : words) {
    if (std::exchange(typed.awaited, nullptr) != nullptr) continue;
    if (typed.past_options || !word.starts_with('-')) {
      const CLI::Option* argument = next_positional(typed);
      if (argument != nullptr && argument->get_type_name() == kScenarioValue) typed.scenario = word;
      ++typed.arguments;
    } else if (word == "--") {
      typed.past_options = true;
    } else {
      typed.awaited = option_with_value(command, word);
    }
  }
  return typed;
}

class Candidates {
 public:
  explicit Candidates(std::string start) : start_(std::move(start)) {}

  void add_commands(const CLI::App& app) {
    for (const CLI::App* command : listed_commands(app)) add(command->get_name(), command->get_description());
  }

  void add_options(const CLI::App& command) {
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) add("--" + name, option->get_description());
    }
  }

  void add_values(const CLI::Option& option, const Typed& typed) {
    const std::string kind = option.get_type_name();
    const bool bundled = kind == kScenarioValue || kind == kExerciseValue;
    if (bundled || kind == kFileValue || kind == kProgramValue || kind == kInterpreterValue) paths_ = "files";
    if (kind == kFolderValue) paths_ = "folders";
    if (bundled) add_drills(kind == kExerciseValue);
    if (kind == kVariantValue) add_variants(typed);
    if (kind.starts_with('{')) {
      for (const std::string& choice : split(kind.substr(1, kind.size() - 2), ',')) add(choice, "");
    }
  }

  [[nodiscard]] std::string text() const { return fmt::format("{}\n{}", paths_, lines_); }

 private:
  // Variants come from users' files, and no text of theirs may start a line of its own or steer the terminal.
  void add(const std::string& word, const std::string& about) {
    if (!word.starts_with(start_) || word.find_first_of("\t\n") != std::string::npos ||
        viz::printable(word) != word)
      return;
    lines_ += word + (about.empty() ? "" : '\t' + viz::printable(viz::first_line(about))) + '\n';
  }

  void add_drills(bool only_exercises) {
    for (const std::filesystem::path& file : sim::bundled_drills()) {
      const std::string name = file.stem().string();
      if (name.starts_with(start_) && (!only_exercises || lab::is_exercise(file)))
        add(name, sim::load_outline(file).title);
    }
  }

  void add_variants(const Typed& typed) {
    if (typed.scenario.empty()) return;
    try {
      const std::filesystem::path file = sim::find_scenario(typed.scenario);
      if (lab::is_exercise(file)) return;  // Their names would give the solution away.
      for (const auto& [name, about] : sim::load_outline(file).variants) add(name, about);
    } catch (const sim::InputError&) {
      return;  // Running it will say what is wrong.
    }
    if (typed.command->get_name() == "run") add("all", "Each variant, side by side");
  }

  std::string start_;
  std::string_view paths_ = "nothing";
  std::string lines_;
};

std::string completions_of_command(const CLI::App& command, std::span<const std::string> before,
                                   std::string word) {
  Typed typed = read_typed(command, before);
  const bool is_option = typed.awaited == nullptr && !typed.past_options && word.starts_with('-');
  if (const std::size_t equals = word.find('='); is_option && equals != std::string::npos) {
    typed.awaited = option_with_value(command, word.substr(0, equals));
    if (typed.awaited != nullptr) word.erase(0, equals + 1);
  }
  Candidates candidates(word);
  const CLI::Option* option = typed.awaited != nullptr || is_option ? typed.awaited : next_positional(typed);
  if (option != nullptr) {
    candidates.add_values(*option, typed);
  } else {
    candidates.add_options(command);
  }
  return candidates.text();
}

}  // namespace

std::string completions(const CLI::App& app, std::span<const std::string> words) {
  const std::string word = words.empty() ? "" : words.back();
  Candidates candidates(word);
  if (words.size() <= 1 && word.starts_with('-')) {
    candidates.add_options(app);
  } else if (words.size() <= 1 || words.front() == "help") {
    candidates.add_commands(app);
  } else if (const CLI::App* command = app.get_subcommand_no_throw(words.front())) {
    return completions_of_command(*command, words.subspan(1, words.size() - 2), word);
  }
  return candidates.text();
}

}  // namespace firedrill::cli
