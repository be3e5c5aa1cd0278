#pragma once

#include <span>
#include <string>

namespace firedrill::viz {

struct TestCase {
  std::string suite;
  std::string name;
  std::string faults;     // Empty if it passed. The first line is its message.
  bool is_error = false;  // It could not be run.
};

// The cases of one suite must be next to each other.
std::string junit_report(std::span<const TestCase> cases);

}  // namespace firedrill::viz
