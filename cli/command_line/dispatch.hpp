#pragma once

#include <string>
#include <vector>

namespace firedrill::cli {

// Runs the command that the words after the program's name ask for, and returns the exit status.
// Throws InputError for bad usage.
int dispatch(std::vector<std::string> words);

}  // namespace firedrill::cli
