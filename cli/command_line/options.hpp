#pragma once

#include "cli/command_line/command_line.hpp"

// The kinds of option, and the options that several commands share.
namespace firedrill::cli {

// What help calls a value. Completion offers what goes with each.
inline constexpr const char* kFileValue = "FILE";
inline constexpr const char* kFolderValue = "DIR";
inline constexpr const char* kInterpreterValue = "EXE";
inline constexpr const char* kProgramValue = "[TASK=]FILE";
inline constexpr const char* kScenarioValue = "SCENARIO";  // A file or a drill.
inline constexpr const char* kExerciseValue = "EXERCISE";
inline constexpr const char* kVariantValue = "VARIANT";
std::string choices_value(const std::vector<std::string>& choices);  // {a,b,c}

// Takes numbers as scenarios write them: 1000, 1_000 or 1e3.
CLI::Option* add_integer(CLI::App& command, const std::string& name, const std::string& help,
                         std::int64_t least, std::int64_t most, std::function<void(std::int64_t)> store);
CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& path,
                      const std::string& help);
CLI::Option* add_choice(CLI::App& command, const std::string& name, std::string& choice,
                        const std::string& help, const std::vector<std::string>& choices);
// One value each time that it is given.
CLI::Option* add_repeated(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                          const std::string& help);

void add_scenario_argument(CLI::App& command, std::string& scenario);
void add_scale(CLI::App& command, std::optional<std::int64_t>& scale);
void add_host_options(CLI::App& command, HostOptions& options);
// Those, and what a scenario may reach on the host.
void add_sandbox_options(CLI::App& command, HostOptions& options, std::vector<std::string>& allowed_paths);

}  // namespace firedrill::cli
