#pragma once

#include <string>
#include <vector>

#include "sim/record/record.hpp"
#include "sim/scenario/scenario.hpp"

// All of these are safe to print, whatever the user's text holds.
namespace firedrill::viz {

// How the run was asked for, so that the report can say what to type next.
struct Invocation {
  std::string scenario;
  std::string variant;
  std::vector<std::string> allowed_paths;
};

// The verdict, and then the evidence.
std::string report_text(const sim::Scenario& scenario, const sim::Record& record,
                        const Invocation& invocation);

// Each with the values that it compared. Empty if all held.
std::string failed_expectations_text(const sim::Record& record);

}  // namespace firedrill::viz
