#pragma once

#include <span>

#include "cli/command_line/command_line.hpp"

namespace firedrill::cli {

// The scripts know no command or option. They ask `firedrill __complete -- WORD...`.
std::string completion_script(std::string_view shell);

// What the last of `words` could become. The first line says what the shell should add: "files", "folders" or
// "nothing". Each other is a candidate, with a tab before its description if it has one. In `--option=value`,
// they are candidates for the value.
std::string completions(const CLI::App& app, std::span<const std::string> words);

}  // namespace firedrill::cli
