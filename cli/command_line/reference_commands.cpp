#include "cli/command_line/completion.hpp"
#include "cli/command_line/options.hpp"
#include "cli/output.hpp"

namespace firedrill::cli {
namespace {

int print_completion_script(const std::string& shell) {
  print(completion_script(shell));
  return kSucceeded;
}

void add_completion(CommandLine& line) {
  auto [command, shell] = line.add({"completion",
                                    "Print the script that completes commands in a shell",
                                    {"source <(firedrill completion bash)"}},
                                   print_completion_script);
  add_choice(command, "shell", shell, "Which shell", {"bash", "zsh", "fish"})->required();
}

// What those scripts call.
void add_complete(CommandLine& line) {
  const auto words = std::make_shared<std::vector<std::string>>();
  CLI::App& command = line.add({.name = "__complete"}, [&line, words] {
    print(completions(line.definitions(), *words));
    return kSucceeded;
  });
  line.pass_verbatim(*command.group(""), *words);
}

}  // namespace

void add_reference_commands(CommandLine& line) {
  line.start_group("REFERENCE");
  line.add(
      {"functions", "Print the reference page of built-in functions", {"firedrill functions | grep date_"}},
      functions);
  add_completion(line);
  add_complete(line);
}

}  // namespace firedrill::cli
