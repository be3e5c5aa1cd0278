#include "cli/command_line/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command_line/dispatch.hpp"
#include "cli/output.hpp"
#include "engine/base/text.hpp"
#include "sim/driver/installation.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::cli {
namespace {

std::string examples_text(const std::vector<std::string>& examples) {
  return fmt::format("EXAMPLES:\n  {}", fmt::join(examples, "\n  "));
}

}  // namespace

CommandLine::CommandLine() : app_("A Spark cluster you can break on purpose.", "firedrill") {
  app_.set_version_flag("--version", [] { return "firedrill " + sim::installation().version; });
  app_.require_subcommand(0, 1);
  app_.footer(examples_text({"firedrill list", "firedrill run bad-cast", "firedrill run --help"}));
  const auto formatter = app_.get_formatter();
  formatter->enable_footer_formatting(false);  // It would wrap the examples.
  formatter->label("SUBCOMMAND", "COMMAND");
  formatter->long_option_alignment_ratio(0.2F);
  formatter->right_column_width(70);
}

CLI::App& CommandLine::add(const CommandHelp& help, std::function<int()> action) {
  return *app_.add_subcommand(help.name, help.summary)
              ->group(group_)
              ->footer(examples_text(help.examples))
              ->callback([this, action = std::move(action)] { status_ = action(); });
}

void CommandLine::pass_verbatim(const CLI::App& command, std::vector<std::string>& words) {
  verbatim_[command.get_name()] = &words;
}

void CommandLine::require_command(const std::string& word) const {
  if (word.starts_with('-') || app_.get_subcommand_no_throw(word) != nullptr) return;
  sim::yaml::Keys names;
  for (const CLI::App* command : listed_commands(app_)) names.push_back(command->get_name());
  const auto nearest = nearest_word(word, names);
  throw sim::InputError(fmt::format("{} is not a command; {}", sim::in_quotes(word),
                                    nearest ? fmt::format("did you mean '{}'?", *nearest) : "see --help"));
}

int CommandLine::run(std::vector<std::string> words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (!words.empty()) require_command(words.front());
  if (const auto mark = std::ranges::find(words, "--");
      mark != words.end() && verbatim_.contains(words.front())) {
    verbatim_.at(words.front())->assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }
  std::ranges::reverse(words);  // As CLI11 takes them.
  try {
    app_.parse(words);
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return kSucceeded;
  } catch (const CLI::CallForHelp&) {
    print(app_.help());
    return kSucceeded;
  } catch (const CLI::ParseError& error) {
    throw sim::InputError(fmt::format("{}; see --help", error.what()));
  }
  if (!app_.get_subcommands().empty()) return status_;
  print_error(app_.help());
  return kBadInput;
}

std::vector<const CLI::App*> listed_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

int dispatch(std::vector<std::string> words) {
  CommandLine line;
  add_running_commands(line);
  add_authoring_commands(line);
  add_exercise_commands(line);
  add_regression_commands(line);
  add_reference_commands(line);
  return line.run(std::move(words));
}

}  // namespace firedrill::cli
