#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/play.hpp"

// What a run produced, in a form in which two runs can be compared.
namespace firedrill::lab {

struct Output {
  std::map<std::string, Fingerprint> written;  // By location.
  std::vector<std::string> printed;            // The lines of each task's last attempt.
  bool read_input = false;
};

Output output_of(const Played& played);

// Why `actual` is not the same. It compares written data if `expected` has any, and else what was printed.
std::optional<std::string> output_difference(const Output& expected, const Output& actual);

}  // namespace firedrill::lab
