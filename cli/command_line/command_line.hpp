#pragma once

// CLI11 is slow to compile, so only this folder, which is one unit, includes it.
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace firedrill::cli {

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  // Whole command lines. The tests run each.
};

// The commands and their options, from which parsing, help and completion all follow.
class CommandLine {
 public:
  CommandLine();

  CLI::App& add(const CommandHelp& help, std::function<int()> action);

  // Also returns the options that `action` will be given, for the caller to bind.
  template <class Options>
  std::pair<CLI::App&, Options&> add(const CommandHelp& help, int (*action)(const Options&)) {
    const auto options = std::make_shared<Options>();
    return {add(help, [=] { return action(*options); }), *options};
  }

  // The words after "--" go to `words` unparsed. CLI11 would hand them to the main command.
  void pass_verbatim(const CLI::App& command, std::vector<std::string>& words);

  void start_group(std::string heading) { group_ = std::move(heading); }  // For the commands added next.
  [[nodiscard]] const CLI::App& definitions() const { return app_; }
  int run(std::vector<std::string> words);

 private:
  void require_command(const std::string& word) const;

  CLI::App app_;
  std::string group_;
  std::map<std::string, std::vector<std::string>*> verbatim_;
  int status_ = kSucceeded;
};

std::vector<const CLI::App*> listed_commands(const CLI::App& app);

void add_running_commands(CommandLine& line);
void add_authoring_commands(CommandLine& line);
void add_exercise_commands(CommandLine& line);
void add_regression_commands(CommandLine& line);
void add_reference_commands(CommandLine& line);

}  // namespace firedrill::cli
