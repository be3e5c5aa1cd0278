#include "cli/command_line/options.hpp"

#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/scenario.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::cli {

std::string choices_value(const std::vector<std::string>& choices) {
  return fmt::format("{{{}}}", fmt::join(choices, ","));
}

CLI::Option* add_integer(CLI::App& command, const std::string& name, const std::string& help,
                         std::int64_t least, std::int64_t most, std::function<void(std::int64_t)> store) {
  const auto read = [=, store = std::move(store)](const std::string& text) {
    const auto value = sim::yaml::parse_integer(text);
    if (!value || *value < least || *value > most) {
      throw sim::InputError(fmt::format("{} {}: expected a whole number from {} to {}", name,
                                        sim::in_quotes(text), least, most));
    }
    store(*value);
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("N");
}

CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& path,
                      const std::string& help) {
  const auto store = [&path](const std::string& text) { path = text; };
  return command.add_option_function<std::string>(name, store, help)->type_name(kFileValue);
}

CLI::Option* add_choice(CLI::App& command, const std::string& name, std::string& choice,
                        const std::string& help, const std::vector<std::string>& choices) {
  return command.add_option(name, choice, help)
      ->type_name(choices_value(choices))
      ->check(CLI::IsMember(choices).description(""));
}

CLI::Option* add_repeated(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                          const std::string& help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

void add_scenario_argument(CLI::App& command, std::string& scenario) {
  command.add_option("scenario", scenario, "A YAML file, or a drill's name")
      ->type_name(kScenarioValue)
      ->required();
}

void add_scale(CLI::App& command, std::optional<std::int64_t>& scale) {
  add_integer(command, "--scale", "How many rows each generated row stands for", 1, sim::kMaxScale,
              [&](std::int64_t rows) { scale = rows; });
}

void add_host_options(CLI::App& command, HostOptions& options) {
  constexpr int kMaxThreads = 256;
  options.threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
  add_integer(command, "--threads", "Host threads; no result depends on them", 1, kMaxThreads,
              [&](std::int64_t threads) { options.threads = static_cast<int>(threads); });
  const auto check_exists = [](const std::string& python) -> std::string {
    return python.contains('/') && !std::filesystem::is_regular_file(python) ? "there is no file " + python
                                                                             : "";
  };
  add_path(command, "--python", options.python, "The Python interpreter for the program")
      ->type_name(kInterpreterValue)
      ->check(check_exists);
}

void add_sandbox_options(CLI::App& command, HostOptions& options, std::vector<std::string>& allowed_paths) {
  add_repeated(command, "--allow-path", allowed_paths,
               "Let the scenario read this folder too; repeat it for more")
      ->type_name(kFolderValue);
  add_host_options(command, options);
  command.add_flag_callback(
      "--no-sandbox", [&] { options.sandbox = false; }, "Give programs all of your rights on this machine");
}

}  // namespace firedrill::cli
